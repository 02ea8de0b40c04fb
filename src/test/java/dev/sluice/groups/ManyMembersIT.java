package dev.sluice.groups;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Brokers;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.PackagedService;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("long")
class ManyMembersIT {
    private static final int MEMBERS = 100;

    @ParameterizedTest
    @CsvSource({"100, 60000, none", "500000, 40, none", "500000, 200, zstd"})
    void allThatAreAllowedReadAtOnceInASmallHeap(int valueBytes, int records, String codec) {
        ExecutorService clients = Executors.newFixedThreadPool(MEMBERS);
        try (Kafka kafka = new Kafka(Brokers.sharedAddress());
                PackagedService service = PackagedService.start(Map.of(
                        "kafka.bootstrap.servers",
                        kafka.address(),
                        "sluice.application-id",
                        Kafka.uniqueName("app")))) {
            String topic = kafka.newTopic(4);
            try (var producer = kafka.newProducer(Map.of("compression.type", codec, "batch.size", 262_144))) {
                byte[] value = Kafka.bytes("x".repeat(valueBytes));
                IntStream.range(0, records)
                        .forEach(i -> producer.send(new ProducerRecord<>(topic, i % 4, null, value)));
            }

            List<CompletableFuture<Integer>> pages = IntStream.range(0, MEMBERS)
                    .mapToObj(i -> Client.of(service.api(), topic + "-" + i, topic)
                            .with("limit", 10_000)
                            .with("wait", 5_000))
                    .map(client -> CompletableFuture.supplyAsync(
                            () -> IntStream.range(0, 5)
                                    .map(page -> client.poll().isEmpty() ? 0 : 1)
                                    .sum(),
                            clients))
                    .toList();

            assertThat(pages).allSatisfy(filled -> assertThat(filled.join()).isPositive());
            assertThat(service.log()).doesNotContain("OutOfMemoryError");
        } finally {
            clients.shutdownNow();
        }
    }
}
