package dev.sluice.cluster;

import dev.sluice.problem.Problem;
import jakarta.inject.Singleton;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.HealthCheckResponseBuilder;
import org.eclipse.microprofile.health.Readiness;

/** Readiness fails while no broker answers. Liveness does not: a restart would mend nothing. */
@Readiness
@Singleton
class ClusterHealth implements HealthCheck {
    private final ClusterWatch cluster;

    ClusterHealth(ClusterWatch cluster) {
        this.cluster = cluster;
    }

    @Override
    public HealthCheckResponse call() {
        HealthCheckResponseBuilder health = HealthCheckResponse.named("kafka");
        try {
            return health.up().withData("brokers", cluster.brokers()).build();
        } catch (Problem outage) {
            return health.down().withData("reason", outage.detail()).build();
        }
    }
}
