package dev.sluice.produce;

import static java.util.Objects.requireNonNull;

import dev.sluice.cluster.KafkaProblems;
import dev.sluice.cluster.TopicDirectory;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import dev.sluice.produce.send.Batch;
import dev.sluice.produce.send.BatchChannel;
import dev.sluice.produce.send.Outlet;
import io.vertx.core.Context;
import io.vertx.core.Future;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;

/** Sends records again whose caller got a 202, since the producer gives up within seconds and the caller cannot retry. */
@Singleton
class Redelivery {
    private static final long PAUSE_MILLIS = 500;

    private final TopicDirectory topics;
    private final BatchChannel channel;
    private final WriteMetrics metrics;
    private final Duration retryTime;

    Redelivery(TopicDirectory topics, BatchChannel channel, WriteMetrics metrics, WriteConfig config) {
        this.topics = topics;
        this.channel = channel;
        this.metrics = metrics;
        this.retryTime = config.writes().asyncRetryTime();
    }

    /** Completes when the batch's failed records are stored, or counted as lost. */
    Future<Void> persist(Batch answered, Outlet outlet, Context context) {
        return retry(
                answered.failures(),
                requireNonNull(answered.latestFailure()),
                new Attempts(outlet, context, Instant.now().plus(retryTime)));
    }

    private record Attempts(Outlet outlet, Context context, Instant deadline) {}

    private Future<Void> retry(Batch unsent, Throwable failure, Attempts attempts) {
        Problem problem = KafkaProblems.of(failure, KafkaProblems.topic(unsent.topic()));
        boolean mayPass = problem.code() == ErrorCode.CLUSTER_UNAVAILABLE || problem.code() == ErrorCode.OVERLOADED;
        if (!mayPass || Instant.now().isAfter(attempts.deadline())) {
            metrics.lost(unsent.topic(), unsent.entries().size(), problem);
            return Future.succeededFuture();
        }
        return attempts.context()
                .owner()
                .timer(PAUSE_MILLIS)
                .compose(rested -> EventLoop.resume(
                        topics.find(unsent.topic()).thenCompose(attempts.outlet()::ready), attempts.context()))
                .compose(ready -> send(unsent, attempts), stillFailing -> retry(unsent, stillFailing, attempts));
    }

    private Future<Void> send(Batch unsent, Attempts attempts) {
        channel.send(unsent, attempts.outlet());
        return EventLoop.resume(unsent.answered(), attempts.context()).compose(answered -> {
            metrics.answered(answered);
            Exception failure = answered.latestFailure();
            return failure == null ? Future.succeededFuture() : retry(answered.failures(), failure, attempts);
        });
    }
}
