package dev.sluice.groups;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.sluice.testing.Brokers;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.PackagedService;
import dev.sluice.testing.RawHttp;
import dev.sluice.testing.Reply;
import dev.sluice.testing.ThreeBrokers;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** As many members as a replica allows, in a heap of 256 MB. */
@Tag("long")
class ManyMembersIT {
    private static final int MEMBERS = 100;

    private final ExecutorService threads = Executors.newFixedThreadPool(MEMBERS);

    @AfterEach
    void stop() {
        threads.shutdownNow();
    }

    @ParameterizedTest
    @CsvSource({"100, 60000, none, 5", "500000, 200, zstd, 5", "900000, 40, none, 5", "15000000, 4, none, 1"})
    void allReadAtOnce(int valueBytes, int records, String codec, int pages) {
        try (Kafka kafka = new Kafka(Brokers.sharedAddress());
                PackagedService service = start(kafka)) {
            String topic = kafka.newTopic(Kafka.uniqueName("t"), 4, limitFor(valueBytes));
            write(kafka, topic, valueBytes, records, codec);
            allAreServed(service, clients(service, topic), pages);
        }
    }

    @Test
    void allReadAtOnceFromThreeBrokers() {
        try (ThreeBrokers brokers = new ThreeBrokers(Map.of("offsets.topic.num.partitions", "3"));
                Kafka kafka = new Kafka(brokers.addresses())) {
            for (int valueBytes : List.of(900_000, 15_000_000)) {
                try (PackagedService service = start(kafka)) {
                    String topic = kafka.newTopic(Kafka.uniqueName("t"), 4, limitFor(valueBytes));
                    write(kafka, topic, valueBytes, 8, "none");
                    allAreServed(service, clients(service, topic), 1);
                }
            }
        }
    }

    @Test
    void allThatWaitGetTheSameRecords() {
        try (Kafka kafka = new Kafka(Brokers.sharedAddress());
                PackagedService service = start(kafka)) {
            String topic = kafka.newTopic(4);
            List<Client> clients = joined(clients(service, topic));
            for (int valueBytes : List.of(10, 10, 10, 10, 900_000, 900_000)) {
                List<CompletableFuture<List<String>>> waiting = each(clients, client -> client.take(1));
                String value = "x".repeat(valueBytes);
                Uninterruptibles.sleepUninterruptibly(Duration.ofSeconds(2));
                kafka.writeValues(topic, List.of(value));
                assertThat(waiting).allMatch(page -> page.join().equals(List.of(value)));
            }
            assertThat(service.log()).doesNotContain("OutOfMemoryError");
        }
    }

    @Test
    void aClientThatTakesNoPageMakesWayForOthers() throws IOException {
        try (Kafka kafka = new Kafka(Brokers.sharedAddress());
                PackagedService service = start(kafka, Map.of("sluice.groups.idle-timeout", "3s"));
                RawHttp deaf = new RawHttp(service.api().base())) {
            String topic = kafka.newTopic(Kafka.uniqueName("t"), 4, limitFor(15_000_000));
            write(kafka, topic, 15_000_000, 1, "none");
            String body = "{\"topics\":[\"" + topic + "\"]}";
            deaf.head(
                            "POST /api/groups/" + topic + "/poll",
                            "Host: localhost",
                            "Content-Type: application/json",
                            "Content-Length: " + body.length())
                    .write(body);
            await().atMost(Client.PATIENCE).until(() -> service.api().metric("sluice_groups_records_total") == 1);

            allAreServed(service, clients(service, topic).subList(0, 1), 1);

            await().atMost(Client.PATIENCE)
                    .until(() -> service.api().metric("sluice_memory_used_bytes{use=\"large-records\"}") == 0);
        }
    }

    @Test
    void allReadAtOnceThroughAnotherReplica() {
        Map<String, String> together =
                Map.of("sluice.application-id", Kafka.uniqueName("app"), "sluice.groups.idle-timeout", "5m");
        try (Kafka kafka = new Kafka(Brokers.sharedAddress());
                PackagedService owner = start(kafka, together);
                PackagedService other = start(kafka, together)) {
            String topic = kafka.newTopic(4);
            List<Client> clients = joined(clients(owner, topic));
            write(kafka, topic, 900_000, 4, "none");

            allAreServed(
                    other,
                    clients.stream().map(client -> client.through(other.api())).toList(),
                    2);

            assertThat(other.api().metric("sluice_groups_members")).isZero();
            assertThat(owner.log()).doesNotContain("OutOfMemoryError");
        }
    }

    private List<Client> joined(List<Client> clients) {
        each(
                        clients,
                        client -> client.holding(
                                client.with("wait", 0).pollPage().get("token").asText()))
                .forEach(CompletableFuture::join);
        return clients;
    }

    private static PackagedService start(Kafka kafka) {
        return start(kafka, Map.of());
    }

    private static PackagedService start(Kafka kafka, Map<String, String> more) {
        Map<String, String> settings = new HashMap<>(
                Map.of("kafka.bootstrap.servers", kafka.address(), "sluice.application-id", Kafka.uniqueName("app")));
        settings.putAll(more);
        return PackagedService.start(settings);
    }

    private static Map<String, String> limitFor(int valueBytes) {
        return valueBytes < 1_000_000 ? Map.of() : Map.of("max.message.bytes", "16000000");
    }

    private static void write(Kafka kafka, String topic, int valueBytes, int records, String codec) {
        try (var producer = kafka.newProducer(
                Map.of("compression.type", codec, "batch.size", 262_144, "max.request.size", 16_000_000))) {
            byte[] value = Kafka.bytes("x".repeat(valueBytes));
            IntStream.range(0, records).forEach(i -> producer.send(new ProducerRecord<>(topic, i % 4, null, value)));
        }
    }

    private static List<Client> clients(PackagedService service, String topic) {
        return IntStream.range(0, MEMBERS)
                .mapToObj(i -> Client.of(service.api(), topic + "-" + i, topic)
                        .with("limit", 10_000)
                        .with("wait", 20_000))
                .toList();
    }

    private <T> List<CompletableFuture<T>> each(List<Client> clients, Function<Client, T> action) {
        return clients.stream()
                .map(client -> CompletableFuture.supplyAsync(() -> action.apply(client), threads))
                .toList();
    }

    private void allAreServed(PackagedService service, List<Client> clients, int pages) {
        CompletableFuture<Void> all = CompletableFuture.allOf(
                each(clients, client -> takePages(client, pages)).toArray(CompletableFuture[]::new));
        await().atMost(Duration.ofMinutes(3))
                .failFast(() -> assertThat(service.log()).doesNotContain("OutOfMemoryError"))
                .until(all::isDone);
        assertThat(service.log()).doesNotContain("OutOfMemoryError");
        all.join();
    }

    private static boolean takePages(Client client, int pages) {
        for (int taken = 0; taken < pages; ) {
            Reply reply = client.send();
            if (reply.status() != 429) {
                JsonNode page = reply.ok();
                client.holding(page.get("token").asText());
                taken += page.get("records").isEmpty() ? 0 : 1;
            }
        }
        return true;
    }
}
