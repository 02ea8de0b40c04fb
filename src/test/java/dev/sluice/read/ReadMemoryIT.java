package dev.sluice.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.testing.Api;
import dev.sluice.testing.Brokers;
import dev.sluice.testing.EventSource;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.PackagedService;
import dev.sluice.testing.RawHttp;
import dev.sluice.testing.Reply;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Large records and clients that do not read, with a heap of 256 MB and far less direct memory than that allows. */
class ReadMemoryIT {
    private static Kafka kafka;
    private static PackagedService service;
    private static Api api;

    private final List<AutoCloseable> clients = new ArrayList<>();

    @BeforeAll
    static void start() {
        kafka = new Kafka(Brokers.sharedAddress());
        service = PackagedService.launch(
                        List.of("-Xmx256m", "-XX:MaxDirectMemorySize=64m", "-XX:+ExitOnOutOfMemoryError"),
                        Map.of(
                                "kafka.bootstrap.servers",
                                kafka.address(),
                                "sluice.application-id",
                                Kafka.uniqueName("reads")))
                .awaitReady();
        api = service.api();
    }

    @AfterAll
    static void stop() {
        service.close();
        kafka.close();
    }

    @AfterEach
    void allMemoryReturns() throws Exception {
        for (AutoCloseable client : clients) {
            client.close();
        }
        assertThat(service.log()).doesNotContain("OutOfMemoryError", "OutOfDirectMemoryError", "ERROR");
        await().atMost(Duration.ofSeconds(60))
                .untilAsserted(() -> assertThat(List.of(used("reads"), used("large-records")))
                        .containsOnly(0.0));
    }

    @Test
    void fiveHundredTailsThatDoNotReadHoldUpNobodyAndMissNothing() throws IOException {
        String topic = kafka.newTopic(2);
        String other = kafka.newTopic(1);
        List<EventSource> stalled = new ArrayList<>();
        while (stalled.size() < 500) {
            stalled.add(tail(topic));
        }
        EventSource neighbour = tail(other);
        EventSource reading = tail(topic);
        List<String> values =
                IntStream.range(0, 8).mapToObj(seed -> text(seed, 900_000)).toList();

        kafka.write(IntStream.range(0, values.size())
                .mapToObj(
                        index -> new ProducerRecord<>(topic, index % 2, (byte[]) null, Kafka.bytes(values.get(index))))
                .toList());
        kafka.writeValues(other, List.of("news"));

        assertThat(neighbour.values(1)).containsExactly("news");
        assertThat(api.get(records(other)).ok().get("records")).hasSize(1);
        for (EventSource tail : List.of(reading, stalled.get(0), stalled.get(250), stalled.get(499))) {
            assertThat(hashes(tail.values(values.size()))).containsExactlyInAnyOrderElementsOf(hashes(values));
        }
    }

    @Test
    void eightReadsAtOnceOfAVeryLargeRecordAreServedInTurn() throws IOException {
        String value = text(1, 15_000_000);
        String topic = topicWithLarge(value);
        EventSource tail = tail(topic);

        List<CompletableFuture<Reply>> reads = Stream.generate(() ->
                        CompletableFuture.supplyAsync(() -> api.get(records(topic)), task -> new Thread(task).start()))
                .limit(8)
                .toList();

        for (CompletableFuture<Reply> read : reads) {
            assertThat(hashes(read.join().ok().findValuesAsText("value"))).containsExactly(value.hashCode());
        }
        kafka.writeValues(topic, List.of("small"));
        assertThat(hashes(tail.values(2))).isEqualTo(hashes(List.of(value, "small")));
        kafka.writeValues(topic, List.of("live"));
        assertThat(tail.values(1)).containsExactly("live");
    }

    @Test
    void aClientThatNeverTakesItsPageKeepsNobodyOut() throws IOException {
        String topic = topicWithLarge(text(2, 15_000_000));
        for (int client = 0; client < 3; client++) {
            RawHttp idler = new RawHttp(api.base());
            clients.add(idler);
            idler.head("GET " + records(topic), "Host: localhost").lineWith("200 OK");
        }

        assertThat(api.get(records(topic)).ok().get("records")).hasSize(1);
    }

    private static String topicWithLarge(String value) {
        String topic = kafka.newTopic(Kafka.uniqueName("large"), 1, Map.of("max.message.bytes", "16000000"));
        try (KafkaProducer<byte[], byte[]> producer = kafka.newProducer(Map.of("max.request.size", 16_000_000))) {
            producer.send(new ProducerRecord<>(topic, Kafka.bytes(value)));
        }
        return topic;
    }

    /** No stretch of it repeats, so a byte that is skipped or sent twice shows. */
    private static String text(int seed, int length) {
        return IntStream.range(0, length / 10)
                .mapToObj(number -> Integer.toString(1_000_000_000 + 10 * number + seed))
                .collect(Collectors.joining());
    }

    /** Keeps megabytes out of a failure's message. */
    private static List<Integer> hashes(List<String> values) {
        return values.stream().map(String::hashCode).toList();
    }

    private EventSource tail(String topic) throws IOException {
        EventSource tail = new EventSource(api, records(topic));
        clients.add(tail);
        return tail;
    }

    private static double used(String use) {
        return api.metric("sluice_memory_used_bytes{use=\"" + use + "\"");
    }

    private static String records(String topic) {
        return "/api/topics/" + topic + "/records";
    }
}
