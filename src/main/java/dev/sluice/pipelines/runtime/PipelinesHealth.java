package dev.sluice.pipelines.runtime;

import dev.sluice.pipelines.definition.Pipelines;
import dev.sluice.pipelines.runtime.Status.State;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.util.Optional;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.HealthCheckResponseBuilder;
import org.eclipse.microprofile.health.Liveness;
import org.eclipse.microprofile.health.Readiness;

/** Liveness fails only when Streams has stopped for good, which a restart may mend. */
class PipelinesHealth {
    private static final String NAME = "pipelines";

    @Produces
    @Liveness
    @Singleton
    HealthCheck liveness(StreamsRunner runner, Pipelines pipelines) {
        return () -> pipelines.all().isEmpty()
                ? HealthCheckResponse.up(NAME)
                : report(runner.status(), runner.status().state() != State.FAILED);
    }

    /**
     * A rebalance touches every replica at once, and must not take the whole gateway out of service. A replica that
     * waits for older ones is ready, or a rolling update would never stop them.
     */
    @Produces
    @Readiness
    @Singleton
    HealthCheck readiness(StreamsRunner runner, Pipelines pipelines) {
        return () -> {
            if (pipelines.all().isEmpty()) {
                return HealthCheckResponse.up(NAME);
            }
            Status status = runner.status();
            boolean ready = status.state() == State.WAITING || (runner.hasRun() && status.state() != State.FAILED);
            return runner.topicFault()
                    .map(fault -> report(new Status(status.state(), fault), false))
                    .orElseGet(() -> report(status, ready));
        };
    }

    private static HealthCheckResponse report(Status status, boolean up) {
        HealthCheckResponseBuilder health = HealthCheckResponse.named(NAME)
                .status(up)
                .withData("state", status.state().name());
        Optional.ofNullable(status.reason()).ifPresent(reason -> health.withData("reason", reason));
        return health.build();
    }
}
