package dev.sluice.topics;

import dev.sluice.cluster.KafkaProblems;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import java.util.Comparator;
import java.util.List;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeClusterResult;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;

@Path("/api/cluster")
@Tag(name = "Topics")
public class ClusterResource {
    private final Admin admin;

    ClusterResource(Admin admin) {
        this.admin = admin;
    }

    public record Broker(
            int id, String host, int port, @Nullable String rack) {}

    public record ClusterView(String id, List<Broker> brokers) {}

    @GET
    @Operation(summary = "The cluster's id and brokers")
    public ClusterView describe() {
        DescribeClusterResult cluster = admin.describeCluster();
        List<Broker> brokers = KafkaProblems.await(cluster.nodes(), "the cluster").stream()
                .map(node -> new Broker(node.id(), node.host(), node.port(), node.rack()))
                .sorted(Comparator.comparingInt(Broker::id))
                .toList();
        return new ClusterView(KafkaProblems.await(cluster.clusterId(), "the cluster"), brokers);
    }
}
