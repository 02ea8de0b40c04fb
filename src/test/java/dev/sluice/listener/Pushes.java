package dev.sluice.listener;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.util.concurrent.Futures;
import dev.sluice.testing.Api;
import dev.sluice.testing.Kafka;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** What the push tests share. */
final class Pushes {
    private Pushes() {}

    static ConditionFactory patiently() {
        return Awaitility.await().pollInterval(Duration.ofMillis(50)).atMost(Duration.ofSeconds(90));
    }

    /** The settings of a deployment of its own, with the given pairs under {@code sluice.listener}. */
    static Map<String, String> settings(Kafka kafka, String applicationId, String... listener) {
        Map<String, String> settings = new HashMap<>();
        settings.put("kafka.bootstrap.servers", kafka.address());
        settings.put("sluice.application-id", applicationId);
        for (int i = 0; i < listener.length; i += 2) {
            settings.put("sluice.listener." + listener[i], listener[i + 1]);
        }
        return settings;
    }

    /** Writes the numbers from {@code from} up to {@code to}, dealt out over the partitions. */
    static void writeNumbers(Kafka kafka, String topic, int partitions, int from, int to) {
        kafka.write(IntStream.range(from, to)
                .mapToObj(n -> new ProducerRecord<byte[], byte[]>(topic, n % partitions, null, Kafka.bytes("" + n)))
                .toList());
    }

    /** Asserts that what {@link #writeNumbers} wrote arrived once, and in order for each partition. */
    static void assertNumbers(List<JsonNode> records, int partitions, int count) {
        assertThat(records).hasSize(count);
        int[] next = IntStream.range(0, partitions).toArray();
        for (JsonNode record : records) {
            int partition = record.get("partition").asInt();
            assertThat(record.get("value").asInt()).isEqualTo(next[partition]);
            next[partition] += partitions;
        }
    }

    /** The sum of the group's offsets in the topic. */
    static long committed(Kafka kafka, String group, String topic) {
        return Futures.getUnchecked(
                        kafka.admin().listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata())
                .entrySet()
                .stream()
                .filter(offset -> offset.getKey().topic().equals(topic))
                .mapToLong(offset -> offset.getValue().offset())
                .sum();
    }

    static JsonNode health(Api api) {
        for (JsonNode check : api.get("/q/health/well").json().get("checks")) {
            if (check.get("name").asText().equals("listener")) {
                return check;
            }
        }
        throw new AssertionError("There is no listener check");
    }

    static void awaitTrouble(Api api, String words) {
        patiently()
                .untilAsserted(() ->
                        assertThat(health(api).at("/data/reason").asText()).contains(words));
    }

    static Map<String, String> headers(ConsumerRecord<byte[], byte[]> record) {
        Map<String, String> headers = new LinkedHashMap<>();
        record.headers().forEach(header -> headers.put(header.key(), Kafka.text(header.value())));
        return headers;
    }
}
