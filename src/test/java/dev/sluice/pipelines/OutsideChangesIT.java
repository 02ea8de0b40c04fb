package dev.sluice.pipelines;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Iterables;
import com.google.common.util.concurrent.Futures;
import dev.sluice.broker.LocalBroker;
import dev.sluice.testing.Brokers;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.PackagedService;
import dev.sluice.testing.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.RemoveMembersFromConsumerGroupOptions;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** What is done to a running service's topics and files behind its back. Each test has its own pipeline. */
class OutsideChangesIT {
    private static LocalBroker broker;
    private static Deployment deployment;
    private static Kafka kafka;
    private static PackagedService service;

    @BeforeAll
    static void start() {
        broker = LocalBroker.start(Brokers.clean().with(Map.of("auto.create.topics.enable", "true")));
        deployment = new Deployment(broker.address()).add("count", "word-count");
        kafka = deployment.kafka;
        Map.of("again", "pipe", "limit", "pipe", "auto", "word-count").forEach((name, type) -> {
            deployment.settings().putAll(Counts.settings(name, type, name + "-in", name + "-out"));
            deployment.set("sluice.pipelines." + name + ".partitions", "1");
        });
        service = deployment.launch().awaitReady();
    }

    @AfterAll
    static void stop() {
        deployment.close();
        broker.kill();
    }

    @Test
    void aSourceThatIsCreatedAgainIsReadFromItsStart() {
        Counts pipe = new Counts(service.api(), "again");
        kafka.writeValues("again-in", Lines.numbered("old", 100));
        pipe.caughtUp();

        // Paused, it neither sees the topic gone nor finds its offset out of range.
        Programs.signal("STOP", service.process().pid());
        try {
            kafka.recreate("again-in");
            kafka.writeValues("again-in", Lines.numbered("new", 300));
        } finally {
            Programs.signal("CONT", service.process().pid());
        }
        pipe.caughtUp();

        Lines.awaitExactly(
                kafka, "again-out", Iterables.concat(Lines.numbered("old", 100), Lines.numbered("new", 300)));
    }

    @Test
    void linesFlowWhenTheTargetsLimitFallsBelowABatch() {
        ConfigResource target = new ConfigResource(ConfigResource.Type.TOPIC, "limit-out");
        AlterConfigOp lower =
                new AlterConfigOp(new ConfigEntry("max.message.bytes", "100000"), AlterConfigOp.OpType.SET);
        Futures.getUnchecked(kafka.admin()
                .incrementalAlterConfigs(Map.of(target, List.of(lower)))
                .all());
        List<String> lines = Lines.numbered("a short line, but longer than a word or two, so that batches fill", 5_000);

        kafka.writeValues("limit-in", lines);

        Lines.awaitExactly(kafka, "limit-out", lines);
    }

    @Test
    void aTargetThatTheBrokerBringsBackIsCompactedAgain() {
        Counts counts = new Counts(service.api(), "auto");
        kafka.writeValues("auto-in", List.of("before"));
        counts.awaitExactly(Map.of("before", 1L));

        Futures.getUnchecked(kafka.admin().deleteTopics(List.of("auto-out")).all());
        kafka.writeValues("auto-in", List.of("after"));
        counts.awaitExactly(Map.of("before", 1L, "after", 1L));

        ConfigResource target = new ConfigResource(ConfigResource.Type.TOPIC, "auto-out");
        await().atMost(Duration.ofMinutes(1))
                .ignoreExceptions()
                .untilAsserted(() -> assertThat(kafka.admin()
                                .describeConfigs(List.of(target))
                                .all()
                                .get()
                                .get(target)
                                .get("cleanup.policy")
                                .value())
                        .isEqualTo("compact"));
    }

    @Test
    void aDeletedStateDirectoryIsRestored() throws IOException {
        deployment.write(500);
        deployment.assertExactCounts(service, "count");

        Utils.delete(service.stateDirectory().toFile());
        // Removing the members causes a rebalance, unless they are leaving already.
        kafka.admin()
                .removeMembersFromConsumerGroup(deployment.group("count"), new RemoveMembersFromConsumerGroupOptions())
                .all()
                .toCompletionStage()
                .toCompletableFuture()
                .exceptionally(gone -> null)
                .join();
        deployment.write(500);

        deployment.assertExactCounts(service, "count");
        await().atMost(Counts.PATIENCE).until(() -> Files.exists(service.stateDirectory()));
        deployment.assertExactCounts(service, "count");
    }
}
