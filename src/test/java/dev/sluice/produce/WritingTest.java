package dev.sluice.produce;

import static dev.sluice.testing.Kafka.bytes;
import static dev.sluice.testing.Kafka.text;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.ServiceTest;
import io.quarkus.test.junit.QuarkusTest;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@QuarkusTest
public class WritingTest extends ServiceTest {
    @Test
    void storesEveryPartOfARecordAndSaysWhere() {
        String topic = kafka.newTopic(3);

        JsonNode reply = api.post(records(topic), """
                {"records":[{"key":"k","value":"v","partition":2,"timestamp":1700000000000,
                  "headers":[{"key":"h","value":"1"},{"key":"h","value":null},{"key":"a","value":"/w==","encoding":"base64"}]},
                  {"value":"second","partition":2}]}""").ok();

        assertThat(reply)
                .hasToString(
                        "{\"count\":2,\"offsets\":[{\"partition\":2,\"offset\":0},{\"partition\":2,\"offset\":1}]}");
        ConsumerRecord<byte[], byte[]> stored = kafka.read(topic).get(0);
        assertThat(List.of(text(stored.key()), text(stored.value()), stored.timestamp()))
                .containsExactly("k", "v", 1700000000000L);
        assertThat(stored.headers())
                .containsExactly(
                        new RecordHeader("h", bytes("1")),
                        new RecordHeader("h", null),
                        new RecordHeader("a", new byte[] {-1}));
    }

    @Test
    void nullIsATombstone() {
        String topic = kafka.newTopic(1);

        api.post(records(topic), "{\"records\":[{\"key\":\"k\",\"value\":null}]}")
                .ok();

        assertThat(kafka.read(topic)).singleElement().satisfies(record -> {
            assertThat(text(record.key())).isEqualTo("k");
            assertThat(record.value()).isNull();
        });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            auto   | {"p":0.1234567890123456789012,"z":1.10} | {"p":0.1234567890123456789012,"z":1.10}
            auto   | 7                                       | 7
            auto   | -1.0E+2                                 | -1.0E+2
            auto   | [ 1 ,  true ]                           | [ 1 ,  true ]
            auto   | "caf\\u00e9 \\"x\\" 世界"                | café "x" 世界
            string | "{}"                                    | {}
            json   | "caf\\u00e9"                            | "caf\\u00e9"
            binary | "aGk="                                  | hi
            long   | 7017280452245743464                     | abcdefgh
            long   | "7017280452245743464"                   | abcdefgh
            """)
    void storesTheBytesOfEachFormat(String format, String value, String stored) {
        String topic = kafka.newTopic(1);

        api.post(records(topic) + "?valueFormat=" + format, "{\"records\":[{\"value\":" + value + "}]}")
                .ok();

        assertThat(kafka.readValues(topic)).containsExactly(stored);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            auto   | {"value":1,"timestamp":-5}           | timestamp
            auto   | {"value":1,"partition":-1}           | partition
            auto   | {"value":1,"partition":1.5}          | partition
            auto   | {"key":"k"}                          | no value
            auto   | {"value":1,"vaule":2}                | vaule
            auto   | {"value":1,"value":2}                | twice
            auto   | {"value":"\\ud800"}                  | surrogate
            auto   | {"value":1,"headers":{"h":"v"}}      | headers
            auto   | {"value":1,"headers":[{"value":""}]} | no key
            auto   | "plain"                              | object
            string | {"value":7}                          | string
            long   | {"value":9223372036854775808}        | 64 bits
            binary | {"value":"not base64!"}              | base64
            """)
    void aBadRecordIsNamedAndNothingIsSent(String format, String bad, String cause) {
        String topic = kafka.newTopic(1);
        String path = records(topic) + "?valueFormat=" + format;

        JsonNode problem = api.post(path, "{\"records\":[{\"value\":\"1234\"}," + bad + "]}")
                .expectProblem(400, "invalid-record", "Record 1", cause);

        assertThat(problem.get("written").asInt()).isZero();
        api.post(path, "{\"records\":[{\"value\":\"5678\"}]}").ok();
        assertThat(kafka.read(topic)).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "[]", "{}", "{\"records\":[{\"value\":1}", "{\"value\":1}", "{\"records\":[]} {}"})
    void aMalformedBodyIsRefused(String body) {
        api.post(records(kafka.newTopic(1)), body).expectProblem(400, "invalid-request");
    }

    @Test
    void octetStreamIsOneValue() {
        String topic = kafka.newTopic(1);
        byte[] value = {0, '\n', -1, '\r'};

        api.post(records(topic) + "?key=caf%C3%A9", "application/octet-stream", value)
                .ok();

        assertThat(kafka.read(topic)).singleElement().satisfies(record -> {
            assertThat(text(record.key())).isEqualTo("café");
            assertThat(record.value()).isEqualTo(value);
        });
    }

    @Test
    void aValueLargerThanTheTopicAllowsIs413() {
        String topic = kafka.newTopic(Kafka.uniqueName("small"), 1, Map.of("max.message.bytes", "1000"));

        api.post(records(topic), "application/octet-stream", new byte[1001])
                .expectProblem(413, "record-too-large", "1000", "max.message.bytes");

        assertThat(kafka.read(topic)).isEmpty();
    }

    @Test
    void manySmallRecordsPassATopicWithASmallLimit() {
        String topic = kafka.newTopic(Kafka.uniqueName("small"), 1, Map.of("max.message.bytes", "2000"));
        List<String> lines =
                IntStream.range(0, 500).mapToObj(number -> "line " + number).toList();

        api.post(records(topic), "text/plain", String.join("\n", lines)).ok();

        assertThat(kafka.readValues(topic)).isEqualTo(lines);
    }

    @Test
    void aTopicThatAllowsLargeValuesGetsThem() {
        String topic = kafka.newTopic(Kafka.uniqueName("large"), 1, Map.of("max.message.bytes", "16000000"));

        api.post(records(topic), "application/octet-stream", new byte[15_000_000])
                .ok();

        assertThat(kafka.read(topic).get(0).value()).hasSize(15_000_000);
    }

    @Test
    void bodiesPastTheLimitsAre413() {
        String path = records(kafka.newTopic(1));

        api.post(path, "application/octet-stream", new byte[17 << 20])
                .expectProblem(413, "body-too-large", "max-body-size");
        api.post(path, "text/plain", "x".repeat(17 << 20))
                .expectProblem(413, "record-too-large", "max-line-size", "Line 1");
        api.post(path, "{\"records\":[" + "{\"value\":1},".repeat(100_000) + "{\"value\":1}]}")
                .expectProblem(413, "body-too-large", "100000");
        api.post(path, "{\"records\":[{\"value\":" + "[".repeat(1000) + "]".repeat(1000) + "}]}")
                .expectProblem(422, "limit-exceeded", "deeper than 900");
    }

    @Test
    void aCompactedTopicNeedsKeys() {
        String topic = kafka.newTopic(Kafka.uniqueName("compacted"), 1, Map.of("cleanup.policy", "compact"));

        api.post(records(topic), "text/plain", "no key").expectProblem(400, "invalid-record", "compacted", "no key");
    }

    @Test
    void aMissingTopicOrPartitionIs404() {
        String missing = Kafka.uniqueName("missing");

        api.post(records(missing), "text/plain", "a").expectProblem(404, "topic-not-found", missing);
        api.post(records(kafka.newTopic(2)), "{\"records\":[{\"value\":1,\"partition\":2}]}")
                .expectProblem(404, "partition-not-found", "partition 2");

        assertThat(kafka.companion().topics().list()).doesNotContain(missing);
    }

    @Test
    void wrongHeadersAndParametersAreNamed() {
        String path = records(kafka.newTopic(1));

        api.post(path, "application/x-www-form-urlencoded", "a")
                .expectProblem(415, "unsupported-media-type", "text/plain");
        api.post(path, "text/plain; charset=klingon", "a").expectProblem(415, "unsupported-media-type", "charset");
        api.withHeader("Content-Encoding", "gzip")
                .post(path, "text/plain", "a")
                .expectProblem(415, "unsupported-media-type", "gzip");
        api.post(path + "?atomc=true", "text/plain", "a").expectProblem(400, "invalid-request", "atomc");
        api.post(path + "?mode=fast", "text/plain", "a").expectProblem(400, "invalid-request", "callback");
        api.post(path + "?valueFormat=java", "text/plain", "a").expectProblem(400, "invalid-request", "value-class");
    }

    @Test
    void recordsCarryTheRequestsTraceContext() {
        String topic = kafka.newTopic(1);
        String parent = "00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01";

        api.withHeader("traceparent", parent)
                .withHeader("tracestate", "a=1")
                .post(records(topic), "text/plain", "traced")
                .ok();
        api.withHeader("traceparent", "nonsense")
                .post(records(topic), "text/plain", "not traced")
                .ok();

        List<ConsumerRecord<byte[], byte[]>> stored = kafka.read(topic);
        assertThat(stored.get(0).headers())
                .containsExactly(
                        new RecordHeader("traceparent", bytes(parent)), new RecordHeader("tracestate", bytes("a=1")));
        assertThat(stored.get(1).headers()).isEmpty();
    }
}
