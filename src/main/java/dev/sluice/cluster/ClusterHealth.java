package dev.sluice.cluster;

import dev.sluice.problem.Problem;
import jakarta.inject.Singleton;
import java.util.Collection;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.clients.admin.DescribeClusterResult;
import org.apache.kafka.common.Node;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.HealthCheckResponseBuilder;
import org.eclipse.microprofile.health.Readiness;

/** Readiness fails while Kafka cannot be reached. Liveness does not: a restart would mend nothing. */
@Readiness
@Singleton
class ClusterHealth implements HealthCheck {
    private static final int TIMEOUT_MILLIS = 2_000;

    private final Admin admin;
    private final ClientSettings clients;

    ClusterHealth(Admin admin, ClientSettings clients) {
        this.admin = admin;
        this.clients = clients;
    }

    @Override
    public HealthCheckResponse call() {
        HealthCheckResponseBuilder health = HealthCheckResponse.named("kafka");
        try {
            DescribeClusterResult cluster =
                    admin.describeCluster(new DescribeClusterOptions().timeoutMs(TIMEOUT_MILLIS));
            Collection<Node> brokers =
                    KafkaProblems.await(cluster.nodes(), "the cluster at " + clients.bootstrapServers());
            return health.up().withData("brokers", brokers.size()).build();
        } catch (Problem problem) {
            return health.down().withData("reason", problem.detail()).build();
        }
    }
}
