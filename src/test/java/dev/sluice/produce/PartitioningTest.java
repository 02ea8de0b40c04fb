package dev.sluice.produce;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Lists;
import dev.sluice.testing.Installed;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.ServiceTest;
import io.quarkus.test.junit.QuarkusTest;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@QuarkusTest
class PartitioningTest extends ServiceTest {
    private static final List<String> KEYS =
            IntStream.range(0, 200).mapToObj(number -> "clé-" + number * 7919).toList();

    @Test
    void theDefaultPlacesKeysAsTheJavaClientDoes() {
        String reference = kafka.newTopic(7);
        kafka.write(KEYS.stream()
                .map(key -> new ProducerRecord<>(reference, Kafka.bytes(key), new byte[1]))
                .toList());

        assertThat(place("", KEYS, 7)).isEqualTo(partitionsByKey(reference));
    }

    @Test
    void crc32PlacesKeysAsKcatDoes() throws Exception {
        Path program = Installed.program("kcat");
        String reference = kafka.newTopic(7);
        Process kcat =
                new ProcessBuilder(program.toString(), "-P", "-b", kafka.address(), "-t", reference, "-K:").start();
        try (var input = kcat.outputWriter(UTF_8)) {
            input.write(String.join(":v\n", KEYS) + ":v\n");
        }
        assertThat(kcat.waitFor()).isZero();

        assertThat(place("?partitioner=crc32", KEYS, 7)).isEqualTo(partitionsByKey(reference));
    }

    @Test
    void hashcodeTakesTheAbsoluteValueAsKafka082Did() {
        // The hash codes are 97, -1249512767 and Integer.MIN_VALUE.
        assertThat(place("?partitioner=hashcode", List.of("a", "gender", "polygenelubricants"), 10))
                .isEqualTo(Map.of("a", 7, "gender", 7, "polygenelubricants", 0));
    }

    @Test
    void moduloTakesNegativeNumbers() {
        assertThat(place("?partitioner=modulo", List.of("7", "-1", "-9223372036854775808"), 3))
                .isEqualTo(Map.of("7", 1, "-1", 2, "-9223372036854775808", 1));
    }

    @Test
    void moduloTakesLongKeys() {
        JsonNode reply = api.post(
                        records(kafka.newTopic(3)) + "?partitioner=modulo&keyFormat=long",
                        "{\"records\":[{\"key\":-4,\"value\":1}]}")
                .ok();

        assertThat(reply.at("/offsets/0/partition").asInt()).isEqualTo(2);
    }

    @Test
    void moduloRefusesOtherKeysBeforeAnythingIsSent() {
        String topic = kafka.newTopic(3);

        api.post(
                        records(topic) + "?partitioner=modulo",
                        "{\"records\":[{\"key\":1,\"value\":1},{\"key\":\"x\",\"value\":1}]}")
                .expectProblem(400, "invalid-record", "Record 1", "number");

        assertThat(kafka.read(topic)).isEmpty();
    }

    @Test
    void roundRobinIsEven() {
        Map<String, Integer> placed = place("?partitioner=round-robin", KEYS, 5);

        assertThat(HashMultiset.create(placed.values()).entrySet())
                .hasSize(5)
                .allMatch(partition -> partition.getCount() == 40);
    }

    @ParameterizedTest
    @CsvSource({"murmur2,3", "murmur2,6", "crc32,5", "hashcode,7", "modulo,10"})
    void keylessRecordsReachEveryPartitionInRuns(String partitioner, int partitions) {
        String topic = kafka.newTopic(partitions);
        Map<String, Object> body = Map.of("records", Collections.nCopies(5_000, Map.of("value", "x".repeat(50))));

        List<String> placed = api.post(records(topic) + "?partitioner=" + partitioner, body)
                .ok()
                .findValuesAsText("partition");

        assertThat(Set.copyOf(placed)).hasSize(partitions);
        assertThat(IntStream.range(1, placed.size())
                        .filter(at -> !placed.get(at).equals(placed.get(at - 1))))
                .hasSizeLessThan(100);
    }

    private Map<String, Integer> place(String parameters, List<String> keys, int partitions) {
        String topic = kafka.newTopic(partitions);
        api.post(
                        records(topic) + parameters,
                        Map.of("records", Lists.transform(keys, key -> Map.of("key", key, "value", "v"))))
                .ok();
        return partitionsByKey(topic);
    }

    private Map<String, Integer> partitionsByKey(String topic) {
        return kafka.read(topic).stream()
                .collect(Collectors.toMap(record -> Kafka.text(record.key()), ConsumerRecord::partition));
    }
}
