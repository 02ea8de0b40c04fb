package dev.sluice.pipelines;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.ImmutableList;
import dev.sluice.testing.Brokers;
import dev.sluice.testing.DistinctWords;
import dev.sluice.testing.PackagedService;
import dev.sluice.testing.Scratch;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** The upgrade needs {@code -Dprevious=<an earlier release's quarkus-run.jar>}. */
@Tag("long")
class LocalStateIT {
    private static final int WORDS = 1_500_000;
    private static final long LARGE_FILE = 1 << 20;
    private static final Duration PATIENCE = Duration.ofMinutes(6);

    private final Deployment deployment = new Deployment(Brokers.sharedAddress())
            .add("count", "word-count")
            .set("sluice.pipelines.count.partitions", "1")
            .set("sluice.state-dir", Scratch.directory("state").toString());

    @AfterEach
    void close() {
        deployment.close();
    }

    @Test
    void aKillJustAfterUncommittedCountsReachTheDiskCountsNothingTwice() {
        killAtTheBadMoment(PackagedService.RUNNER);

        assertEachWordOnce(launch());
    }

    @Test
    @EnabledIfSystemProperty(named = UpgradeIT.PREVIOUS, matches = ".+")
    void norDoesSuchAKillOfThePreviousRelease() {
        killAtTheBadMoment(UpgradeIT.previousRunner());

        assertEachWordOnce(launch());
    }

    private PackagedService launch() {
        return deployment
                .own(PackagedService.launch(List.of("-Xmx512m"), deployment.settings()))
                .awaitLive();
    }

    /**
     * Slow fetches and a backlog of blank lines keep transactions open for the whole commit interval, so the file's counts are
     * not committed yet when it appears. A file that has stopped growing is part of the store.
     */
    private void killAtTheBadMoment(Path runner) {
        deployment.kafka.newTopic(deployment.source(), 1, Map.of());
        deployment.kafka.writeValues(deployment.source(), ImmutableList.copyOf(DistinctWords.lines(WORDS)));
        deployment.kafka.writeValues(deployment.source(), Collections.nCopies(300_000, " ".repeat(200)));
        Map<String, String> slow = new HashMap<>(deployment.settings());
        slow.putAll(Map.of(
                "sluice.streams.threads", "1",
                "kafka-streams.commit.interval.ms", "15000",
                "kafka-streams.producer.transaction.timeout.ms", "45000",
                "kafka-streams.main.consumer.fetch.min.bytes", "1000000000",
                "kafka-streams.main.consumer.fetch.max.wait.ms", "500"));
        PackagedService service = deployment.own(PackagedService.launch(runner, List.of("-Xmx256m"), slow));
        AtomicLong before = new AtomicLong();
        await().atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(100))
                .ignoreExceptions()
                .until(() -> {
                    try (Stream<Path> files = Files.find(
                            service.stateDirectory(),
                            9,
                            (file, attributes) -> file.toString().endsWith(".sst"))) {
                        long size = files.mapToLong(file -> file.toFile().length())
                                .max()
                                .orElse(0);
                        return before.getAndSet(size) == size && size > LARGE_FILE;
                    }
                });
        service.kill();
    }

    private void assertEachWordOnce(PackagedService service) {
        Counts counts = new Counts(service.api(), "count");
        await().atMost(PATIENCE)
                .pollInterval(Duration.ofSeconds(1))
                .until(() -> counts.view().path("lag").asLong(1) == 0
                        && counts.query("").status() == 200);

        Map<Long, Long> wordsByTotal = Counts.inTopic(deployment.kafka, deployment.topic("count")).values().stream()
                .collect(Collectors.groupingBy(total -> total, Collectors.counting()));
        assertThat(wordsByTotal).isEqualTo(Map.of(1L, (long) WORDS));
        assertThat(counts.top("top=1")).containsValue(1L);
    }
}
