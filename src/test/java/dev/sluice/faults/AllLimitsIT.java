package dev.sluice.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.ImmutableSortedMultiset;
import com.google.common.collect.Multiset;
import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.sluice.broker.LocalBroker;
import dev.sluice.testing.Api;
import dev.sluice.testing.Brokers;
import dev.sluice.testing.Endpoint;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.PackagedService;
import dev.sluice.testing.RawHttp;
import dev.sluice.testing.Reply;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Reaches every default limit at once, on the least heap that the manual allows, and on that of the manifest's pod. */
@Tag("long")
class AllLimitsIT {
    private static final Duration PRESSURE = Duration.ofSeconds(45);
    private static final Duration PATIENCE = Duration.ofMinutes(4);
    private static final long POD_MEGABYTES = 1024;
    private static final int LARGE_RECORDS = 40;
    private static final String LARGE = "large";
    private static final String HUGE = "huge";

    private final Multiset<String> answers = ConcurrentHashMultiset.create();
    private final Clients clients = new Clients();
    private final List<RawHttp> stalled = new ArrayList<>();
    private final AtomicInteger pushed = new AtomicInteger();

    @ParameterizedTest
    @ValueSource(strings = {"-Xmx256m", "-Xmx512m"})
    void excessWaitsOrIsRefused(String heap) throws IOException {
        LocalBroker broker = LocalBroker.start(Brokers.clean());
        try (Kafka kafka = new Kafka(broker.address());
                Endpoint webhook = new Endpoint();
                PackagedService service = start(heap, kafka, webhook)) {
            Book book = new Book("text");
            clients.repeat(Duration.ofMillis(150), () -> book.uploadPart(service.api()));
            stall(service.api());
            press(service.api());
            Uninterruptibles.sleepUninterruptibly(PRESSURE);
            clients.stop();
            for (RawHttp connection : stalled) {
                connection.close();
            }

            long peak = service.peakResidentMegabytes();
            System.out.printf("%s: %d MB resident at most; %s%n", heap, peak, ImmutableSortedMultiset.copyOf(answers));
            assertThat(service.log().contains("OutOfMemoryError"))
                    .as("OutOfMemoryError in the log")
                    .isFalse();
            assertThat(answers.elementSet()).allMatch(answer -> answer.matches(".* (200|202|429)"));
            assertThat(peak).isLessThan(POD_MEGABYTES);
            assertRecovers(service, kafka, book);
        } finally {
            clients.abandon();
            broker.kill();
        }
    }

    private PackagedService start(String heap, Kafka kafka, Endpoint webhook) {
        Random random = new Random(6);
        kafka.newTopic(LARGE, 4, Map.of());
        kafka.newTopic(HUGE, 1, Map.of("max.message.bytes", "16777216"));
        kafka.newTopic("sink", 8, Map.of("max.message.bytes", "16777216", "retention.bytes", "100000000"));
        try (KafkaProducer<byte[], byte[]> producer = kafka.newProducer(Map.of("max.request.size", 16 << 20))) {
            for (int record = 0; record < LARGE_RECORDS + 2; record++) {
                byte[] value = new byte[record < LARGE_RECORDS ? 900_000 : 15_000_000];
                random.nextBytes(value);
                Futures.getUnchecked(producer.send(new ProducerRecord<>(record < LARGE_RECORDS ? LARGE : HUGE, value)));
            }
        }
        webhook.answering(request -> {
                    Uninterruptibles.sleepUninterruptibly(Duration.ofSeconds(1));
                    pushed.addAndGet(request.records().size());
                    return Endpoint.ACCEPT_AND_FORGET;
                })
                .up();
        Map<String, String> settings = new HashMap<>(Map.of(
                "kafka.bootstrap.servers", kafka.address(),
                "sluice.listener.topics", LARGE + "," + HUGE,
                "sluice.listener.target", webhook.url(),
                "sluice.pipelines.count.type", "word-count",
                "sluice.pipelines.count.source", "text",
                "sluice.pipelines.count.target", "counts",
                "sluice.pipelines.copy.type", "pipe",
                "sluice.pipelines.copy.source", LARGE,
                "sluice.pipelines.copy.target", "copies"));
        // The collector is the one that a JVM picks for such a pod.
        return PackagedService.launch(List.of(heap, "-XX:+UseSerialGC"), settings)
                .awaitReady();
    }

    /** Clients that ask, or begin to send, and then do nothing. */
    private void stall(Api api) throws IOException {
        for (int tail = 0; tail < 2_100; tail++) {
            String query = tail < 500 ? LARGE + "/records" : "sink/records?from=latest";
            open(api).head("GET /api/topics/" + query, "Host: localhost", "Accept: text/event-stream");
        }
        for (int client = 0; client < 50; client++) {
            open(api).head("GET /api/topics/" + LARGE + "/records", "Host: localhost");
            open(api)
                    .head(
                            "POST /api/topics",
                            "Host: localhost",
                            "Content-Type: application/json",
                            "Content-Length: 1000000")
                    .write(" ".repeat(900_000));
        }
    }

    private RawHttp open(Api api) throws IOException {
        RawHttp connection = new RawHttp(api.base());
        stalled.add(connection);
        return connection;
    }

    private void press(Api api) {
        String sink = "/api/topics/sink/records";
        byte[] value = new byte[15_000_000];
        byte[] lines = Kafka.bytes(("x".repeat(99) + "\n").repeat(20_000));
        keepCalling(2, "large write", () -> api.post(sink, "application/octet-stream", value));
        keepCalling(4, "upload", () -> api.post(sink + "?mode=async", "text/plain", lines));
        keepCalling(16, "atomic", () -> api.post(sink + "?atomic=true", "text/plain", "one\ntwo"));
        keepCalling(8, "large read", () -> api.get("/api/topics/" + HUGE + "/records"));
        for (int member = 0; member < 100; member++) {
            String poll = "/api/groups/g" + member + "/poll";
            String[] token = {""};
            keepCalling(1, "poll", () -> {
                Reply reply = api.post(poll, Map.of("topics", List.of(LARGE), "wait", 1_000, "token", token[0]));
                token[0] = reply.json().path("token").asText(token[0]);
                return reply;
            });
        }
    }

    private void keepCalling(int threads, String what, Supplier<Reply> call) {
        for (int thread = 0; thread < threads; thread++) {
            clients.repeat(Duration.ofSeconds(2), () -> {
                Reply reply = call.get();
                answers.add(what + " " + (reply.status() < 500 ? reply.status() : reply.text()));
            });
        }
    }

    private void assertRecovers(PackagedService service, Kafka kafka, Book book) {
        Api api = service.api();
        api.get("/q/health/live").ok();
        await().atMost(PATIENCE)
                .untilAsserted(() -> assertThat(
                                api.get("/api/topics/" + HUGE + "/records").ok().get("records"))
                        .hasSize(1));
        await().atMost(PATIENCE).until(() -> pushed.get() >= LARGE_RECORDS + 2);
        await().atMost(PATIENCE)
                .until(() ->
                        api.get("/api/pipelines").ok().findValuesAsText("lag").equals(List.of("0", "0")));
        assertThat(kafka.read("copies")).hasSize(LARGE_RECORDS);
        assertThat(Arrays.equals(Book.readTarget(kafka, "counts"), book.countSource(kafka)))
                .isTrue();
        assertThat(service.log().contains("OutOfMemoryError")).isFalse();
    }
}
