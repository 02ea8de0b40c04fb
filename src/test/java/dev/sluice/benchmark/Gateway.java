package dev.sluice.benchmark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Iterables;
import dev.sluice.example.User;
import dev.sluice.testing.Api;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.PackagedService;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/** The packaged service with its default settings and a heap of 256 MB, and the ways in which suites write to it. */
final class Gateway implements AutoCloseable {
    static final int PARTITIONS = 4;
    /** About 100 bytes. */
    static final String VALUE =
            "{\"id\":1234567,\"user\":\"user-4711\",\"action\":\"checkout\",\"total\":129.95,\"tags\":[\"web\",\"eu\",\"returning\"]}";

    private static final String SECRET = "sluice.auth.keys.all.secret";
    static final Map<String, String> WITH_A_KEY = Map.of(
            "sluice.auth.mode",
            "keys",
            SECRET,
            UUID.randomUUID().toString(),
            "sluice.auth.keys.all.write",
            "*",
            "sluice.auth.keys.all.admin",
            "*");

    private final Bench bench;
    private final Api api;
    private final PackagedService service;

    Gateway(Bench bench, Map<String, String> settings) {
        this.bench = bench;
        this.service = bench.launchSluice(List.of("-Xmx256m", "-XX:+ExitOnOutOfMemoryError"), settings)
                .awaitReady();
        this.api = settings.containsKey(SECRET)
                ? service.api().withHeader("Authorization", "Bearer " + settings.get(SECRET))
                : service.api();
    }

    static Map<String, String> javaFormat(String topic) {
        return Map.of(
                "sluice.topics." + topic + ".value-format",
                "java",
                "sluice.topics." + topic + ".value-class",
                User.class.getName());
    }

    Api api() {
        return api;
    }

    static String newName() {
        return Kafka.uniqueName("written");
    }

    static byte[] batch(int records, String record) {
        return Kafka.bytes("{\"records\":[" + String.join(",", Collections.nCopies(records, record)) + "]}");
    }

    static byte[] batch(int records) {
        return batch(records, "{\"value\":" + VALUE + "}");
    }

    /** Posts one batch for a while. The path has {@code %s} for the topic. */
    record Posting(
            Api server,
            Supplier<String> topic,
            String path,
            String contentType,
            byte[] body,
            int records,
            int connections) {
        Posting to(String other) {
            return new Posting(server, () -> other, path, contentType, body, records, connections);
        }
    }

    Posting posting(String parameters, byte[] body, int records, int connections) {
        return new Posting(
                api,
                Gateway::newName,
                "/api/topics/%s/records" + parameters,
                "application/json",
                body,
                records,
                connections);
    }

    /** A contender whose first run comes after a warm-up. */
    Callable<Contest.Trial> contender(Posting posting, Duration warmUp, Duration duration) {
        AtomicBoolean warm = new AtomicBoolean(warmUp.isZero());
        return () -> {
            if (!warm.getAndSet(true)) {
                post(posting, warmUp);
            }
            return post(posting, duration);
        };
    }

    Contest.Trial post(Posting posting, Duration duration) throws IOException {
        String topic = bench.kafka().newTopic(posting.topic().get(), PARTITIONS, Map.of());
        HttpLoad.Outcome outcome = new HttpLoad(
                        posting.server().base().resolve(posting.path().formatted(topic)),
                        posting.server()
                                .withHeader("Content-Type", posting.contentType())
                                .headers(),
                        posting.body())
                .run(posting.connections(), duration);
        long acknowledged = outcome.requests() * posting.records();
        return new Contest.Trial(
                acknowledged,
                outcome.elapsed(),
                verdict(topic, acknowledged, posting.path()),
                Map.of("p99 ms", outcome.p99Millis()));
    }

    /** Checks the topic against what was acknowledged, and deletes it. */
    String verdict(String topic, long acknowledged, String path) {
        Kafka kafka = bench.kafka();
        await().atMost(Duration.ofSeconds(30)).untilAsserted(() -> {
            AtomicLong stored = new AtomicLong();
            if (path.contains("atomic")) {
                kafka.read(topic, record -> stored.incrementAndGet());
            } else {
                kafka.endOffsets(topic).values().forEach(stored::addAndGet);
            }
            assertThat(stored).hasValue(acknowledged);
        });
        api().delete("/api/topics/" + topic);
        return "every acknowledged record is stored once";
    }

    /** What a full collection leaves. */
    double liveHeapBytes() throws IOException {
        Path jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd");
        Process histogram =
                new ProcessBuilder(jcmd.toString(), "" + service.process().pid(), "GC.class_histogram").start();
        String total = Iterables.getLast(histogram.inputReader().lines().toList());
        return Double.parseDouble(total.substring(total.lastIndexOf(' ') + 1));
    }

    @Override
    public void close() {
        service.stop();
    }
}
