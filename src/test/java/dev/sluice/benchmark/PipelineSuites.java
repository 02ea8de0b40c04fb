package dev.sluice.benchmark;

import com.google.common.base.Preconditions;
import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.sluice.testing.Api;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.PackagedService;
import dev.sluice.testing.PlainWords;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.kafka.clients.consumer.KafkaConsumer;

/** Pipelines that are made at run time. */
final class PipelineSuites {
    private static final int PIPELINES = 50;
    private static final int WORD_COUNTS = 10;
    private static final Duration SETTLE = Duration.ofSeconds(60);
    private static final Duration IDLE = Duration.ofSeconds(30);

    private PipelineSuites() {}

    static void firstResult(Bench bench) throws Exception {
        String source = bench.kafka().newTopic(Corpus.PARTITIONS);
        bench.kafka().writeValues(source, Collections.nCopies(1_000, "to be or not to be"));
        try (PackagedService service =
                bench.launchSluice(List.of("-Xmx512m"), Map.of()).awaitReady()) {
            Contest contest = new Contest(bench.options(), "From PUT to the first result in the target", "pipelines");
            for (String type : List.of("word-count", "line-split", "pipe")) {
                contest.add(type, firstResultOf(bench, service.api(), type, source));
            }
            contest.run();
        }
    }

    private static Callable<Contest.Trial> firstResultOf(Bench bench, Api api, String type, String source) {
        return () -> {
            String name = Kafka.uniqueName("p");
            Duration elapsed = timeFirstResult(bench, api, name, type, source);
            api.delete("/api/pipelines/" + name).expect(204);
            return new Contest.Trial(1, elapsed, "a record");
        };
    }

    private static Duration timeFirstResult(Bench bench, Api api, String name, String type, String source) {
        try (KafkaConsumer<byte[], byte[]> reader = bench.kafka().newConsumer(Map.of("fetch.max.wait.ms", 20))) {
            Stopwatch clock = Stopwatch.createStarted();
            api.send("PUT", "/api/pipelines/" + name, Map.of("type", type, "source", source, "target", name))
                    .expect(201);
            reader.assign(bench.kafka().endOffsets(name).keySet());
            while (reader.poll(Duration.ofMillis(20)).isEmpty()) {
                Preconditions.checkState(clock.elapsed().toMinutes() < 2, "No result came");
            }
            return clock.elapsed();
        }
    }

    static void many(Bench bench) throws Exception {
        new Contest(bench.options(), PIPELINES + " pipelines with -Xmx512m, from a write to all caught up", "words")
                .add(
                        "Sluice",
                        () -> many(
                                bench,
                                Corpus.gcide()
                                        .lines()
                                        .subList(0, bench.options().scaled(100_000))))
                .run();
    }

    /** Each pipeline has a source of its own. All get the text at once, and then rest. */
    private static Contest.Trial many(Bench bench, List<String> lines) throws IOException {
        String id = Kafka.uniqueName("many");
        try (PackagedService service = bench.launchSluice(List.of("-Xmx512m"), Map.of("sluice.application-id", id))
                .awaitReady()) {
            List<String> names = new ArrayList<>();
            Duration last = Duration.ZERO;
            for (int number = 0; number < PIPELINES; number++) {
                String name = id + "-" + number;
                String type = List.of("word-count", "pipe", "line-split", "pipe", "pipe")
                        .get(number % (PIPELINES / WORD_COUNTS));
                bench.kafka()
                        .writeValues(
                                bench.kafka().newTopic(name + "-in", Corpus.PARTITIONS, Map.of()), List.of("first"));
                last = timeFirstResult(bench, service.api(), name, type, name + "-in");
                names.add(name);
            }
            Stopwatch clock = Stopwatch.createStarted();
            names.forEach(name -> bench.kafka().writeValues(name + "-in", lines));
            while (!service.api()
                    .get("/api/pipelines")
                    .ok()
                    .findValuesAsText("lag")
                    .equals(Collections.nCopies(PIPELINES, "0"))) {
                Preconditions.checkState(clock.elapsed().toMinutes() < 20, "The pipelines did not catch up");
                Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(500));
            }
            Duration elapsed = clock.elapsed();
            Map<String, Long> expected = PlainWords.count(lines);
            for (int number = 0; number < PIPELINES; number += PIPELINES / WORD_COUNTS) {
                long counted = service.api()
                        .get("/api/pipelines/" + names.get(number) + "/counts/the")
                        .ok()
                        .path("count")
                        .asLong();
                Preconditions.checkState(counted == expected.get("the"), "Counted %s", counted);
            }
            return new Contest.Trial(
                    PIPELINES
                            * expected.values().stream()
                                    .mapToLong(Long::longValue)
                                    .sum(),
                    elapsed,
                    "counted",
                    Map.of(
                            "idle % of a core", idlePercent(service),
                            "peak MB resident", (double) service.peakResidentMegabytes(),
                            "last PUT to result ms", (double) last.toMillis()));
        } finally {
            bench.deleteTopics(id);
        }
    }

    private static double idlePercent(PackagedService service) {
        Uninterruptibles.sleepUninterruptibly(SETTLE);
        Duration before = service.process().info().totalCpuDuration().orElseThrow();
        Uninterruptibles.sleepUninterruptibly(IDLE);
        Duration used =
                service.process().info().totalCpuDuration().orElseThrow().minus(before);
        return 100.0 * used.toMillis() / IDLE.toMillis();
    }
}
