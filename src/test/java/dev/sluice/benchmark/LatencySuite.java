package dev.sluice.benchmark;

import com.google.common.base.Preconditions;
import com.google.common.base.Stopwatch;
import com.google.common.math.Quantiles;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.sluice.testing.PackagedService;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The time from writing a line to seeing its count over HTTP, while 10,000 other lines a second flow. */
final class LatencySuite implements Benchmark.Suite {
    private static final int LINES_A_SECOND = 10_000;
    private static final Duration WARM_UP = Duration.ofSeconds(10);
    private static final Duration PROBE_GAP = Duration.ofMillis(50);

    @Override
    public void run(Bench bench) throws Exception {
        List<String> lines = Corpus.gcide().lines();
        new Contest(bench.options(), "A line written to its count visible, at 10,000 lines/s", "probes")
                .add("Sluice", () -> measure(bench, lines))
                .run();
    }

    private static Contest.Trial measure(Bench bench, List<String> lines) {
        Job job = new Job("word-count", bench.kafka().newTopic(Corpus.PARTITIONS));
        int probes = bench.options().scaled(1_000);
        try (PackagedService service =
                        Program.service(bench, job, Program.UNICODE, List.of()).awaitReady();
                Feed feed = new Feed(bench.kafka(), job.source(), lines, LINES_A_SECOND)) {
            Uninterruptibles.sleepUninterruptibly(WARM_UP);
            Stopwatch clock = Stopwatch.createStarted();
            Map<String, Stopwatch> unseen = new HashMap<>();
            List<Long> millis = new ArrayList<>();
            for (int probe = 0; millis.size() < probes; probe++) {
                Preconditions.checkState(probe < probes + 2_000, "A word was never counted");
                if (probe < probes) {
                    unseen.put("probe_" + probe, Stopwatch.createStarted());
                    feed.write("probe_" + probe);
                }
                Uninterruptibles.sleepUninterruptibly(PROBE_GAP);
                for (String word : List.copyOf(unseen.keySet())) {
                    if (service.api()
                                    .get("/api/pipelines/p/counts/" + word)
                                    .ok()
                                    .path("count")
                                    .asLong()
                            == 1) {
                        millis.add(unseen.remove(word).elapsed().toMillis());
                    }
                }
            }
            Map<Integer, Double> percentiles =
                    Quantiles.percentiles().indexes(50, 99).compute(millis);
            return new Contest.Trial(
                    probes,
                    clock.elapsed(),
                    probes,
                    Map.of("p50 ms", percentiles.get(50), "p99 ms", percentiles.get(99)));
        } finally {
            bench.deleteTopics(job.id());
        }
    }
}
