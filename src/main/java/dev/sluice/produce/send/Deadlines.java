package dev.sluice.produce.send;

import dev.sluice.cluster.ClusterWatch;
import dev.sluice.cluster.TopicDirectory;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import dev.sluice.problem.ProblemResponse;
import dev.sluice.produce.WriteConfig;
import jakarta.inject.Singleton;
import java.time.Duration;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/** How long records wait for Kafka: through a failover while their caller waits, and for the retry time after a 202. */
@Singleton
final class Deadlines {
    /** No deadline is looked at for a batch that is younger. */
    static final long LATE_NANOS = Duration.ofSeconds(1).toNanos();

    /** By then every broker knows of a topic that is new. */
    private static final long STALLED_NANOS = Duration.ofSeconds(3).toNanos();

    private final TimeoutException timedOut = new TimeoutException();
    private final ClusterWatch cluster;
    private final TopicDirectory topics;
    private final long retryNanos;

    Deadlines(ClusterWatch cluster, TopicDirectory topics, WriteConfig config) {
        this.cluster = cluster;
        this.topics = topics;
        this.retryNanos = config.writes().asyncRetryTime().toNanos();
    }

    @Nullable
    Exception reasonToGiveUp(Batch batch, long now) {
        long age = batch.ageNanos(now);
        if (!batch.sender().callerWaits()) {
            return age > Math.max(retryNanos, ClusterWatch.FAILOVER_TIME.toNanos()) ? timedOut : null;
        }
        boolean inVain = age > ClusterWatch.FAILOVER_TIME.toNanos()
                || (age > LATE_NANOS && cluster.outage().isPresent());
        return inVain ? timedOut : null;
    }

    /** Runs the action, later, if a batch that has stalled waits for a topic that is gone. A producer would wait on. */
    void ifDeleted(Batch batch, long now, Runnable action) {
        if (batch.ageNanos(now) > STALLED_NANOS && cluster.outage().isEmpty()) {
            var unused = topics.find(batch.topic()).whenComplete((found, failure) -> {
                Problem problem = failure == null ? null : ProblemResponse.problemOf(failure);
                if (problem != null && problem.code() == ErrorCode.TOPIC_NOT_FOUND) {
                    action.run();
                }
            });
        }
    }
}
