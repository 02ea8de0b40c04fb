package dev.sluice.pipelines;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Iterables;
import com.google.common.util.concurrent.Futures;
import dev.sluice.testing.Brokers;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.PackagedService;
import dev.sluice.testing.PlainWords;
import dev.sluice.testing.Scratch;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("long")
class ChangeIT {
    @Test
    void pipelinesComeGoAndAreRebuiltWithoutDisturbingEachOther() throws IOException {
        try (Deployment deployment = new Deployment(Brokers.sharedAddress())
                .add("middle", "word-count")
                .add("pipe", "pipe")) {
            deployment.set("sluice.state-dir", Scratch.directory("state").toString());
            PackagedService service = deployment.launch().awaitReady();
            deployment.write(500);
            deployment.assertExactCounts(service, "middle");
            service.stop();

            deployment
                    .add("first", "word-count")
                    .set("sluice.pipelines.pipe.enabled", "false")
                    .write(500);
            service = deployment.launch().awaitReady();
            deployment.assertExactCounts(service, "first");
            deployment.assertExactCounts(service, "middle");
            service.stop();

            deployment.set("sluice.pipelines.first.tokenizer", "ascii");
            service = deployment.launch().awaitReady();
            assertThat(new Counts(service.api(), "first").awaitState("FAILED"))
                    .contains("sluice.pipelines.first.tokenizer was \"unicode\" and is now \"ascii\"")
                    .contains("sluice.pipelines.first.generation=2");
            deployment.assertExactCounts(service, "middle");
            service.stop();

            deployment
                    .set("sluice.pipelines.first.generation", "2")
                    .set("sluice.pipelines.pipe.enabled", "true")
                    .write(500);
            service = deployment.launch().awaitReady();
            deployment.assertExactCounts(service, "first");
            deployment.assertExactCounts(service, "middle");
            deployment.assertEachRecordOnce(service, "pipe");
            assertThat(deployment.kafka.companion().topics().list())
                    .noneMatch(topic -> topic.startsWith(deployment.group("first")));
        }
    }

    /** Its consumers see the topic go within half a second, so Streams asks for it before the next check of the topics. */
    @Test
    void aTopicThatStreamsAsksForIsCreatedAsSluicesOwnAre() {
        try (Deployment deployment = new Deployment(Brokers.sharedAddress()).add("count", "word-count")) {
            deployment.set("kafka-streams.metadata.max.age.ms", "500");
            deployment.set("kafka-streams.topic.no.such.config", "1");
            PackagedService service = deployment.launch().awaitReady();

            List<String> sums = List.of(deployment.topic("count-1-sums-repartition"));
            Futures.getUnchecked(deployment.kafka.admin().deleteTopics(sums).all());

            await().atMost(Counts.PATIENCE).until(() -> service.log().contains("does not take no.such.config"));
            deployment.write(500);
            deployment.assertExactCounts(service, "count");
            assertThat(service.api().metric("sluice_pipeline_thread_failures_total"))
                    .isZero();
        }
    }

    @Test
    void countsSurviveAGrownSourceAndLostLocalStateAndLostOffsets() throws IOException {
        try (Deployment deployment = new Deployment(Brokers.sharedAddress()).add("count", "word-count")) {
            deployment.set("kafka-streams.metadata.max.age.ms", "500");
            PackagedService service = deployment.launch().awaitReady();
            deployment.write(500);
            deployment.assertExactCounts(service, "count");

            Futures.getUnchecked(deployment
                    .kafka
                    .admin()
                    .createPartitions(Map.of(deployment.source(), NewPartitions.increaseTo(7)))
                    .all());
            try (Producer<byte[], byte[]> producer = deployment.kafka.newProducer(Map.of())) {
                producer.send(new ProducerRecord<>(deployment.source(), 6, null, Kafka.bytes("the newcomer")));
            }
            Map<String, Long> expected =
                    PlainWords.count(Iterables.concat(deployment.written(), List.of("the newcomer")));
            new Counts(service.api(), "count").awaitExactly(expected);
            service.stop();

            Utils.delete(service.stateDirectory().toFile());
            service = deployment.own(service.relaunch()).awaitReady();
            assertThat(new Counts(service.api(), "count").top("top=1000&wait=60000"))
                    .isEqualTo(expected);
            service.stop();

            Admin admin = deployment.kafka.admin();
            List<String> group = List.of(deployment.group("count"));
            Futures.getUnchecked(admin.deleteConsumerGroups(group).all());
            service = deployment.own(service.relaunch()).awaitReady();
            Counts counts = new Counts(service.api(), "count");
            assertThat(counts.top("top=1000&wait=60000")).isEqualTo(expected);
            assertThat(counts.caughtUp().path("processed").asInt()).isEqualTo(501);
            service.stop();

            Futures.getUnchecked(admin.deleteConsumerGroups(group).all());
            deployment.kafka.recreate(deployment.group("count") + "-offsets-changelog");
            service = deployment.own(service.relaunch()).awaitReady();
            assertThat(new Counts(service.api(), "count").awaitState("FAILED"))
                    .contains("counted twice", "sluice.pipelines.count.generation=2");
        }
    }
}
