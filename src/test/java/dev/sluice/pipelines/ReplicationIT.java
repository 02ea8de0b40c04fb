package dev.sluice.pipelines;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.util.concurrent.Futures;
import dev.sluice.testing.PackagedService;
import dev.sluice.testing.Reply;
import dev.sluice.testing.ThreeBrokers;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("long")
class ReplicationIT {
    @Test
    void everyTopicHasThreeCopiesAndTheLossOfOneBrokerLeavesTheServiceHealthy() {
        try (ThreeBrokers cluster = new ThreeBrokers();
                Deployment deployment = new Deployment(cluster.addresses()).add("count", "word-count")) {
            PackagedService service = deployment.launch().awaitReady();

            List<String> topics = Stream.of(
                            "in",
                            "count",
                            "dead-letters",
                            "internal-definitions",
                            "count-1-offsets-changelog",
                            "count-1-sums-repartition",
                            "count-1-counts-changelog")
                    .map(deployment::topic)
                    .toList();
            assertThat(Futures.getUnchecked(
                            deployment.kafka.admin().describeTopics(topics).allTopicNames()))
                    .allSatisfy((name, topic) -> assertThat(
                                    topic.partitions().get(0).replicas())
                            .as(name)
                            .hasSize(3));

            try (Load load = new Load(deployment)) {
                cluster.pause(0);
                assertHealthyUntilCountsMoveOn(deployment, service);
                cluster.resume(0);
                cluster.restore();
                cluster.kill(1);
                assertHealthyUntilCountsMoveOn(deployment, service);
            }
            deployment.assertExactCounts(service, "count");
        }
    }

    /** For long enough that the topics are checked. Each line holds "the" once. */
    private static void assertHealthyUntilCountsMoveOn(Deployment deployment, PackagedService service) {
        Counts counts = new Counts(service.api(), "count");
        int lines = deployment.written().size() + 100;
        Instant earliest = Instant.now().plusSeconds(20);
        await().atMost(Duration.ofMinutes(3)).until(() -> {
            service.api().get("/q/health").ok();
            Reply reply = counts.query("/the");
            return reply.status() == 200
                    && reply.ok().path("count").asLong() > lines
                    && Instant.now().isAfter(earliest);
        });
    }
}
