package dev.sluice.pipelines;

import static dev.sluice.testing.Kafka.bytes;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Futures;
import io.quarkus.test.junit.QuarkusTest;
import io.quarkus.test.junit.TestProfile;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.junit.jupiter.api.Test;

@QuarkusTest
@TestProfile(ManyPipelines.class)
class CopyTest extends PipelineServiceTest {
    private static final List<Header> HEADERS =
            List.of(new RecordHeader("h", bytes("1")), new RecordHeader("h", (byte[]) null));

    @Test
    void pipeKeepsEveryByteAndEachPipelineHasItsOwnClock() {
        byte[] large = new byte[1_040_000];
        new Random(1).nextBytes(large);
        List<ProducerRecord<byte[], byte[]>> sent = List.of(
                new ProducerRecord<>("copy-in", 0, 7L, new byte[] {-1, 0}, new byte[] {-2}, HEADERS),
                new ProducerRecord<>("copy-in", 0, 8L, bytes("gone"), (byte[]) null),
                new ProducerRecord<>("copy-in", 0, 9L, null, new byte[0]),
                new ProducerRecord<>("copy-in", 0, 0L, null, large));
        long before = System.currentTimeMillis() - 60_000;
        kafka.write(sent);
        kafka.write(List.of(withoutTimestamp("copy-in", "timeless")));

        caughtUp("copy");

        List<ConsumerRecord<byte[], byte[]>> copies = kafka.read("copy-out");
        assertThat(kafka.read("copy-in").get(4).timestamp()).isEqualTo(-1);
        assertThat(copies).hasSize(5);
        assertThat(copies.get(4).timestamp()).isGreaterThan(before);
        for (int index = 0; index < sent.size(); index++) {
            assertThat(copies.get(index).key()).isEqualTo(sent.get(index).key());
            assertThat(copies.get(index).value()).isEqualTo(sent.get(index).value());
            assertThat(copies.get(index).headers()).isEqualTo(sent.get(index).headers());
            assertThat(copies.get(index).timestamp()).isEqualTo(sent.get(index).timestamp());
        }
        assertThat(kafka.read("restamp-out")).hasSize(5).allMatch(copy -> copy.timestamp() > before);
    }

    @Test
    void lineSplitFeedsAChain() {
        kafka.write(List.of(new ProducerRecord<>("split-in", 0, 7L, bytes("k"), bytes(" To be, UM, to  Be"), HEADERS)));
        kafka.writeValues("split-in", Arrays.asList("", null, "--"));

        Stream.of("split", "chained", "mirror").forEach(this::caughtUp);

        assertThat(kafka.readValues("split-out")).containsExactly("To", "be", "to", "Be");
        assertThat(kafka.read("split-out")).allSatisfy(word -> {
            assertThat(word.key()).isEqualTo(bytes("k"));
            assertThat(word.timestamp()).isEqualTo(7);
            assertThat(word.headers()).containsExactlyElementsOf(HEADERS);
        });
        assertThat(Counts.inTopic(kafka, "mirror-out")).isEqualTo(Map.of("to", 2L, "be", 2L));
        assertThat(api.get(records("mirror-out") + "?from=-2").ok().at("/records/0/value"))
                .hasToString("2");
    }

    @Test
    void aVeryLongLineGivesEachWordOnce() {
        List<String> words =
                IntStream.range(0, 20_000).mapToObj(index -> "w" + index).toList();
        kafka.writeValues("long-in", List.of(String.join(" ", words) + " " + "x".repeat(256)));

        assertThat(caughtUp("long").view().at("/skips/longWords").asInt()).isEqualTo(1);
        assertThat(kafka.readValues("long-out")).isEqualTo(words);
    }

    @Test
    void deadLettersAreKeptForEver() {
        ConfigResource topic = new ConfigResource(ConfigResource.Type.TOPIC, "sluice-dead-letters");

        org.apache.kafka.clients.admin.Config configs = Futures.getUnchecked(
                        kafka.admin().describeConfigs(List.of(topic)).all())
                .get(topic);

        assertThat(List.of(configs.get("retention.ms"), configs.get("retention.bytes")))
                .allSatisfy(limit -> {
                    assertThat(limit.value()).isEqualTo("-1");
                    assertThat(limit.source()).isEqualTo(ConfigEntry.ConfigSource.DYNAMIC_TOPIC_CONFIG);
                });
    }

    @Test
    void whatTheTargetWouldRefuseBecomesADeadLetter() {
        ConfigResource target = new ConfigResource(ConfigResource.Type.TOPIC, "strict-out");
        List<AlterConfigOp> strict = Stream.of(
                        new ConfigEntry("cleanup.policy", "compact"),
                        new ConfigEntry("max.message.bytes", "600000"),
                        new ConfigEntry("message.timestamp.before.max.ms", "86400000"))
                .map(entry -> new AlterConfigOp(entry, AlterConfigOp.OpType.SET))
                .toList();
        Futures.getUnchecked(
                kafka.admin().incrementalAlterConfigs(Map.of(target, strict)).all());
        byte[] large = new byte[700_000];
        new Random(1).nextBytes(large);

        kafka.write(List.of(
                new ProducerRecord<>("strict-in", bytes("keyless")),
                new ProducerRecord<>("strict-in", bytes("k"), large),
                new ProducerRecord<>("strict-in", 0, 1L, bytes("k"), bytes("old")),
                new ProducerRecord<>("strict-in", bytes("k"), bytes("fine"))));

        caughtUp("strict");
        assertThat(kafka.readValues("strict-out")).containsExactly("fine");
        assertThat(ManyPipelines.deadLetterReasons(kafka, "strict"))
                .satisfiesExactly(
                        reason -> assertThat(reason).contains("compacted"),
                        reason -> assertThat(reason).contains("at most 600000"),
                        reason -> assertThat(reason).contains("timestamp 1,"));
    }

    @Test
    void itsTopicsCannotBeDeletedOrGrown() {
        api.delete("/api/topics/strict-out").expectProblem(409, "topic-in-use", "pipeline \"strict\"");
        api.send("PATCH", "/api/topics/strict-in", Map.of("partitions", 9))
                .expectProblem(409, "topic-in-use", "strict");
    }
}
