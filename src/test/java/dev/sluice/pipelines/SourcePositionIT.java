package dev.sluice.pipelines;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Iterables;
import com.google.common.util.concurrent.Futures;
import dev.sluice.broker.BrokerSettings;
import dev.sluice.broker.LocalBroker;
import dev.sluice.testing.Brokers;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.PackagedService;
import dev.sluice.testing.PlainWords;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A pipe and a word count on one source with one partition, which loses records while they are away. */
class SourcePositionIT {
    private static final List<String> OLD = Lines.numbered("old", 100);
    private static final List<String> NEW = Lines.numbered("new", 300);

    private static Deployment deploy(String brokers) {
        Deployment deployment = new Deployment(brokers)
                .add("pipe", "pipe")
                .add("count", "word-count")
                .set("sluice.pipelines.pipe.partitions", "1");
        deployment.kafka.newTopic(deployment.source(), 1, Map.of());
        return deployment;
    }

    @Test
    void whatIsTrimmedUnreadIsCountedAsMissed() {
        try (Deployment deployment = deploy(Brokers.sharedAddress())) {
            processOldAndStop(deployment);
            deployment.kafka.writeValues(deployment.source(), NEW);
            deployment.kafka.trim(deployment.source(), 0, 160);

            PackagedService service =
                    deployment.add("newcomer", "pipe").launch().awaitReady();

            assertResults(deployment, service, NEW.subList(60, 300));
            Map.of("pipe", 60, "count", 60, "newcomer", 0)
                    .forEach((name, missed) -> await().atMost(Duration.ofMinutes(1))
                            .untilAsserted(() -> assertThat(new Counts(service.api(), name)
                                            .caughtUp()
                                            .path("missed")
                                            .asInt(-1))
                                    .as(name)
                                    .isEqualTo(missed)));
            await().atMost(Counts.PATIENCE)
                    .until(() -> service.api().metric("sluice_pipeline_missed_total{pipeline=\"pipe\"}") == 60);
            assertThat(service.log()).contains("60 offsets of partition " + deployment.source() + "-0 were deleted");
        }
    }

    /** Kafka drops a deleted topic's offsets, but a replica that still ran may have committed them again. */
    @Tag("long")
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aSourceThatWasCreatedAgainIsReadFromItsStart(boolean offsetsKept) {
        try (Deployment deployment = deploy(Brokers.sharedAddress())) {
            processOldAndStop(deployment);
            Admin admin = deployment.kafka.admin();
            String group = deployment.group("pipe");
            Map<TopicPartition, OffsetAndMetadata> offsets =
                    Futures.getUnchecked(admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata());
            deployment.kafka.recreate(deployment.source());
            deployment.kafka.writeValues(deployment.source(), NEW);
            if (offsetsKept) {
                await().atMost(Counts.PATIENCE)
                        .ignoreExceptions()
                        .untilAsserted(() -> admin.alterConsumerGroupOffsets(group, offsets)
                                .all()
                                .get());
            }

            assertResults(deployment, deployment.launch().awaitReady(), NEW);
        }
    }

    @Tag("long")
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aLogThatWasTruncatedIsReadFromWhereItDiffers(boolean whileRunning) throws IOException {
        BrokerSettings settings = Brokers.clean();
        try (LocalBroker first = LocalBroker.start(settings);
                Deployment deployment = deploy(settings.address())) {
            Path segment =
                    Path.of(settings.properties().get("log.dirs"), deployment.source() + "-0", "0".repeat(20) + ".log");
            deployment.kafka.writeValues(deployment.source(), OLD.subList(0, 50));
            long kept = Files.size(segment);
            deployment.kafka.writeValues(deployment.source(), OLD.subList(50, 100));
            PackagedService service = deployment.launch().awaitReady();
            assertResults(deployment, service, List.of());
            if (!whileRunning) {
                service.stop();
            }

            first.kill();
            try (FileChannel log = FileChannel.open(segment, StandardOpenOption.WRITE)) {
                log.truncate(kept);
            }

            try (LocalBroker second = LocalBroker.start(settings);
                    Kafka writer = new Kafka(second.address())) {
                writer.writeValues(deployment.source(), NEW);
                assertResults(
                        deployment, whileRunning ? service : deployment.launch().awaitReady(), NEW);
            }
        }
    }

    private static void processOldAndStop(Deployment deployment) {
        deployment.kafka.writeValues(deployment.source(), OLD);
        PackagedService service = deployment.launch().awaitReady();
        assertResults(deployment, service, List.of());
        service.stop();
    }

    private static void assertResults(Deployment deployment, PackagedService service, List<String> afterOld) {
        Iterable<String> all = Iterables.concat(OLD, afterOld);
        Lines.awaitExactly(deployment.kafka, deployment.topic("pipe"), all);
        Counts counts = new Counts(service.api(), "count");
        counts.caughtUp();
        counts.awaitExactly(PlainWords.count(all));
    }
}
