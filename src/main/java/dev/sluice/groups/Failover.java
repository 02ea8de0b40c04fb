package dev.sluice.groups;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.sluice.cluster.ClusterWatch;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.function.Supplier;

/** Decides whether a call waits out the failure of a broker, or gets its 503. */
@Singleton
class Failover {
    private final ClusterWatch watch;

    Failover(ClusterWatch watch) {
        this.watch = watch;
    }

    /** @param overdue for how long the call has been due an answer */
    boolean mayEnd(Problem problem, Duration overdue) {
        return problem.code() == ErrorCode.CLUSTER_UNAVAILABLE
                && watch.outage().isEmpty()
                && overdue.compareTo(ClusterWatch.FAILOVER_TIME) < 0;
    }

    /** Throws once the wait is in vain. */
    void requireHope(Duration overdue, String subject) {
        Problem problem = watch.outage()
                .orElseGet(() ->
                        new Problem(ErrorCode.CLUSTER_UNAVAILABLE, "Kafka did not answer in time for " + subject));
        if (!mayEnd(problem, overdue)) {
            throw problem;
        }
    }

    /** Blocks. */
    <T> T retrying(Call call, Supplier<T> action) {
        while (true) {
            try {
                return action.get();
            } catch (Problem problem) {
                if (call.reply().isDone() || !mayEnd(problem, call.age().elapsed())) {
                    throw problem;
                }
                Uninterruptibles.sleepUninterruptibly(Membership.TICK);
            }
        }
    }
}
