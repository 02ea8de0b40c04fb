package dev.sluice.pipelines;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import com.google.common.util.concurrent.Futures;
import dev.sluice.testing.Brokers;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.PackagedService;
import dev.sluice.testing.PlainWords;
import dev.sluice.testing.Programs;
import dev.sluice.testing.Scratch;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Needs {@code -Dprevious=<the quarkus-run.jar of a release that ran all pipelines in one application>}. */
@Tag("long")
@EnabledIfSystemProperty(named = UpgradeIT.PREVIOUS, matches = ".+")
class UpgradeIT {
    static final String PREVIOUS = "previous";
    private static final List<String> PIPELINES = List.of("copy", "split", "count");
    private static final long WINDOW_MILLIS = 10_000;
    private static final String STOP_WORD = "the";
    private static final byte[] NOT_TEXT = {(byte) 0xff, (byte) 0xfe};
    private static final String LONG_WORD = "x".repeat(50);
    private static final String LATE_WORD = "late";

    private final Deployment deployment = new Deployment(Brokers.sharedAddress())
            .add("copy", "pipe")
            .add("split", "line-split")
            .add("count", "word-count")
            .set("sluice.streams.threads", "1")
            .set("sluice.pipelines.split.max-word-bytes", "40")
            .set("sluice.pipelines.count.max-word-bytes", "40")
            .set("sluice.pipelines.count.partitions", "2")
            .set("sluice.pipelines.count.stop-words", "The")
            .set("sluice.pipelines.count.window", "10s")
            .set("sluice.pipelines.count.grace", "10m")
            .set("sluice.pipelines.count.retention", "1h");
    private final Kafka kafka = deployment.kafka;
    private int oddRounds;

    /** Partition 0 gets an event time, so that a record from yesterday is late there. */
    @BeforeEach
    void createSource() {
        kafka.newTopic(deployment.source(), 2, Map.of());
        kafka.write(List.of(record(System.currentTimeMillis() - 6 * WINDOW_MILLIS, Kafka.bytes("w0 earlier"))));
        writeOddRecords();
    }

    @AfterEach
    void close() {
        deployment.close();
    }

    @Test
    void afterACleanStopAllGoOnAndSoDoThoseThatWereDisabled() {
        deployment.add("rested", "pipe").set("sluice.state-dir", stateDirectory());
        deployment.write(500);
        PackagedService old = launchOld();
        Stream.of("copy", "split", "count", "rested").forEach(name -> new Counts(old.api(), name).caughtUp());
        old.stop();

        deployment.set("sluice.pipelines.rested.enabled", "false").set("sluice.pipelines.count.enabled", "false");
        deployment.write(500);
        PackagedService withoutTwo = launchOld();
        Stream.of("copy", "split").forEach(name -> new Counts(withoutTwo.api(), name).caughtUp());
        withoutTwo.stop();

        deployment.set("sluice.pipelines.count.enabled", "true");
        writeOddRecords();
        PackagedService upgraded = launchNew();
        assertEverythingOnce(upgraded);
        new Counts(upgraded.api(), "rested").awaitState("PAUSED");
        assertThat(kafka.read(deployment.topic("rested"))).hasSize(506);
        upgraded.stop();

        deployment.set("sluice.pipelines.rested.enabled", "true");
        assertCopiedOnce(launchNew(), "rested");
    }

    /** With nothing to process, the statistics can only come from the old group, and the event time likewise. */
    @Test
    void anIdleDeploymentKeepsItsStatisticsAndAnOldReplicaThatStartsAgainProcessesNothing() {
        deployment.write(500);
        PackagedService old = launchOld();
        assertEverythingOnce(old);
        old.stop();

        PackagedService upgraded = launchNew();
        assertEverythingOnce(upgraded);
        writeOddRecords();
        assertEverythingOnce(upgraded);
        assertThat(upgraded.api().get("/api/pipelines/count/dead-letters").ok().path("records"))
                .hasSize(2);
        upgraded.stop();

        deployment.write(500);
        PackagedService again = deployment.own(old.relaunch()).awaitLive();
        await().atMost(Counts.PATIENCE).until(() -> again.log().contains("A later release of Sluice has taken"));
        assertThat(again.api().get("/q/health/ready").status()).isEqualTo(503);
        assertEverythingOnce(launchNew());
    }

    @Test
    void afterAKillUnderLoadAllGoOn() {
        deployment.set("sluice.state-dir", stateDirectory());
        PackagedService upgraded;
        try (Load load = new Load(deployment)) {
            PackagedService old = launchOld();
            awaitProgress(old);
            old.kill();
            writeOddRecords();
            upgraded = launchNew();
            awaitProgress(upgraded);
        }
        assertEverythingOnce(upgraded);
    }

    @Test
    void inARollingUpdateTheNewReplicasWaitForTheLastOldOne() {
        PackagedService first = launchOld();
        PackagedService second = launchOld();
        List<PackagedService> upgraded = new ArrayList<>();
        await().atMost(Counts.PATIENCE).until(() -> membersOfOldGroup() == 2);
        try (Load load = new Load(deployment)) {
            awaitProgress(second);
            second.stop();
            upgraded.add(launchNew());
            writeOddRecords();
            awaitProgress(first);
            for (String name : PIPELINES) {
                assertThat(new Counts(upgraded.get(0).api(), name).awaitState("STARTING"))
                        .contains("earlier release");
            }

            first.stop();
            upgraded.add(launchNew());
            upgraded.forEach(this::awaitProgress);
        }
        upgraded.forEach(this::assertEverythingOnce);
    }

    /** The replica that took over is gone by then, so it is its successor that must keep the old one out. */
    @Test
    void anOldReplicaThatSleptThroughTheTakeoverProcessesNothing() {
        PackagedService old = launchOld();
        PackagedService upgraded = launchNew();
        try (Load load = new Load(deployment)) {
            awaitProgress(old);
            Programs.signal("STOP", old.process().pid());
            awaitProgress(upgraded);
        }
        upgraded.stop();
        PackagedService successor = launchNew();
        await().atMost(Counts.PATIENCE).until(() -> membersOfOldGroup() == 1);

        Programs.signal("CONT", old.process().pid());
        writeOddRecords();
        deployment.write(500);
        await().atMost(Counts.PATIENCE).until(() -> old.log().contains("InconsistentGroupProtocolException"));
        assertEverythingOnce(successor);
    }

    @Test
    void aGenerationKeepsItsWordRulesUntilItIsRebuilt() {
        String source = kafka.newTopic(1);
        deployment.settings().keySet().removeIf(name -> name.startsWith("sluice.pipelines."));
        deployment.add("count", "word-count").set("sluice.pipelines.count.source", source);
        List<String> line = List.of("don’t _really_ God:for");
        PackagedService old = launchOld();
        kafka.writeValues(source, line);
        new Counts(old.api(), "count").awaitExactly(Map.of("don’t", 1L, "_really_", 1L, "god:for", 1L));
        old.stop();

        PackagedService upgraded = launchNew();
        kafka.writeValues(source, line);
        Counts counts = new Counts(upgraded.api(), "count");
        counts.awaitExactly(Map.of("don’t", 2L, "_really_", 2L, "god:for", 2L));
        assertThat(Stream.of("don’t", "don't", "God:for").map(counts::of)).containsExactly(2L, 0L, 2L);
        upgraded.stop();

        deployment.set("sluice.pipelines.count.generation", "2");
        new Counts(launchNew().api(), "count").awaitExactly(Map.of("don't", 2L, "really", 2L, "god", 2L, "for", 2L));
    }

    static Path previousRunner() {
        return Path.of(System.getProperty(PREVIOUS));
    }

    private PackagedService launchOld() {
        return deployment
                .own(PackagedService.launch(previousRunner(), PackagedService.QUICK_JVM, deployment.settings()))
                .awaitReady();
    }

    private PackagedService launchNew() {
        return deployment.launch().awaitReady();
    }

    private static String stateDirectory() {
        return Scratch.directory("state").toString();
    }

    private ProducerRecord<byte[], byte[]> record(long timestamp, byte[] value) {
        return new ProducerRecord<>(deployment.source(), 0, timestamp, null, value);
    }

    /** A late record, two empty ones, a dead letter and a long word. */
    private void writeOddRecords() {
        long now = System.currentTimeMillis();
        kafka.write(List.of(
                record(now - Duration.ofDays(1).toMillis(), Kafka.bytes(LATE_WORD)),
                record(now, null),
                record(now, new byte[0]),
                record(now, NOT_TEXT),
                record(now, Kafka.bytes(LONG_WORD))));
        oddRounds++;
    }

    private int membersOfOldGroup() {
        return Futures.getUnchecked(kafka.admin()
                        .describeConsumerGroups(List.of(deployment.id))
                        .all())
                .get(deployment.id)
                .members()
                .size();
    }

    /** Until each pipeline runs on this replica, and has committed more than was written before this call. */
    private void awaitProgress(PackagedService service) {
        int before = deployment.written().size();
        await().atMost(Counts.PATIENCE)
                .pollInterval(Duration.ofMillis(500))
                .until(() -> PIPELINES.stream()
                        .map(name -> new Counts(service.api(), name).view())
                        .allMatch(view -> view.path("state").asText().equals("RUNNING")
                                && view.path("processed").asLong() > before + 100));
    }

    /** Holds each target and each statistic against what a plain consumer finds in the source. */
    private void assertEverythingOnce(PackagedService service) {
        List<String> words = new ArrayList<>();
        Map<String, Long> totals = new TreeMap<>();
        Map<Long, Map<String, Long>> windows = new TreeMap<>();
        kafka.read(deployment.source(), record -> {
            String line = record.value() == null ? "" : Kafka.text(record.value());
            for (String word : line.equals(LONG_WORD) ? List.<String>of() : PlainWords.ascii(line)) {
                words.add(word);
                if (!word.equalsIgnoreCase(STOP_WORD)) {
                    totals.merge(word, 1L, Long::sum);
                    if (!word.equals(LATE_WORD)) {
                        windows.computeIfAbsent(record.timestamp() / WINDOW_MILLIS, window -> new TreeMap<>())
                                .merge(word, 1L, Long::sum);
                    }
                }
            }
        });

        assertCopiedOnce(service, "copy");
        assertStatistics(service, "split", 0);
        assertHolds("split", words);

        assertStatistics(service, "count", oddRounds);
        Counts counts = new Counts(service.api(), "count");
        counts.awaitExactly(totals);
        assertThat(Counts.inTopic(kafka, deployment.topic("count"))).isEqualTo(totals);
        windows.forEach((window, expected) -> assertThat(
                        counts.top("top=1000&from=" + window * WINDOW_MILLIS + "&to=" + (window + 1) * WINDOW_MILLIS))
                .isEqualTo(expected));
        assertHolds("dead-letters", Collections.nCopies(2 * oddRounds, Kafka.text(NOT_TEXT)));
    }

    private void assertCopiedOnce(PackagedService service, String pipe) {
        List<String> source = kafka.readValues(deployment.source());
        assertThat(new Counts(service.api(), pipe).caughtUp().path("processed").asInt())
                .isEqualTo(source.size());
        assertHolds(pipe, source);
    }

    private void assertStatistics(PackagedService service, String pipeline, int late) {
        JsonNode view = new Counts(service.api(), pipeline).caughtUp();
        assertThat(view.path("processed").asInt())
                .isEqualTo(1 + 5 * oddRounds + deployment.written().size());
        assertThat(Stream.of("empty", "deadLetters", "longWords", "late")
                        .map(name -> view.path("skips").path(name).asInt()))
                .containsExactly(2 * oddRounds, oddRounds, oddRounds, late);
    }

    /** A transaction that an old replica left open hides what follows it until it times out. */
    private void assertHolds(String topic, List<String> values) {
        Multiset<String> expected = HashMultiset.create(values);
        Multiset<String> found = await().atMost(Counts.PATIENCE)
                .pollInterval(Duration.ofSeconds(1))
                .pollDelay(Duration.ZERO)
                .until(
                        () -> HashMultiset.create(kafka.readValues(deployment.topic(topic))),
                        read -> read.size() >= expected.size());
        assertThat(Multisets.difference(found, expected).stream().limit(10))
                .as("repeated in " + topic)
                .isEmpty();
    }
}
