package dev.sluice.pipelines.runtime;

import dev.sluice.pipelines.runtime.Status.State;
import io.smallrye.health.api.HealthGroup;
import jakarta.inject.Singleton;
import java.util.Map;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.HealthCheckResponseBuilder;

/** Each pipeline's state. It is part of neither liveness nor readiness: no pipeline may take the gateway out of service. */
@HealthGroup("pipelines")
@Singleton
record PipelinesHealth(PipelineMonitor monitor) implements HealthCheck {
    @Override
    public HealthCheckResponse call() {
        Map<String, Status> statuses = monitor.statuses();
        HealthCheckResponseBuilder health = HealthCheckResponse.named("pipelines")
                .status(statuses.values().stream().noneMatch(status -> status.state() == State.FAILED));
        statuses.forEach((name, status) ->
                health.withData(name, status.state() + (status.reason() == null ? "" : ": " + status.reason())));
        return health.build();
    }
}
