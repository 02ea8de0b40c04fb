package dev.sluice.benchmark;

import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.math.Quantiles;
import dev.sluice.testing.Api;
import dev.sluice.testing.DistinctWords;
import dev.sluice.testing.PackagedService;
import dev.sluice.testing.Reply;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Count queries over 5 million distinct words, one after another, while 10,000 lines a second flow. */
final class QuerySuite implements Benchmark.Suite {
    private static final int CALLS = 2_000;

    @Override
    public void run(Bench bench) throws Exception {
        int words = bench.options().scaled(5_000_000);
        Program.Job job = new Program.Job("word-count", Corpus.load(bench.kafka(), DistinctWords.lines(words)));
        try (PackagedService service =
                Program.service(bench, job, "unicode", List.of("-Xmx512m")).awaitReady()) {
            Api api = service.api();
            await().atMost(Duration.ofMinutes(10))
                    .until(() -> api.get("/api/pipelines/p").ok().path("lag").asLong(1) == 0);
            try (Feed feed =
                    new Feed(bench.kafka(), job.source(), Corpus.gcide().lines(), 10_000)) {
                Random random = new Random(1);
                new Contest(
                                bench.options(),
                                String.format(
                                        Locale.ROOT, "Count queries over %,d distinct words, while input flows", words),
                                "calls")
                        .expecting(true)
                        .add(
                                "One word",
                                () -> measure(
                                        api,
                                        () -> "/" + DistinctWords.word(random.nextInt(words)),
                                        reply -> reply.path("count").asLong() == 1))
                        .add(
                                "Top 100",
                                () -> measure(
                                        api,
                                        () -> "?top=100",
                                        reply -> reply.path("counts").size() == 100))
                        .add(
                                "Top 10 of a rare prefix",
                                () -> measure(
                                        api,
                                        () -> "?prefix="
                                                + DistinctWords.word(random.nextInt(words))
                                                        .substring(0, 3),
                                        reply -> !reply.path("counts").isEmpty()))
                        .run();
            }
        } finally {
            bench.deleteTopics(job.id());
        }
    }

    /** Makes twice the calls, and takes the first half as a warm-up. */
    private static Contest.Trial measure(Api api, Supplier<String> queries, Predicate<JsonNode> isRight) {
        List<Double> millis = new ArrayList<>();
        boolean right = true;
        for (int call = 0; call < 2 * CALLS; call++) {
            long start = System.nanoTime();
            Reply reply = api.get("/api/pipelines/p/counts" + queries.get());
            millis.add((System.nanoTime() - start) / 1e6);
            right &= isRight.test(reply.ok());
        }
        List<Double> warm = millis.subList(CALLS, millis.size());
        Map<Integer, Double> percentiles =
                Quantiles.percentiles().indexes(50, 99).compute(warm);
        Duration elapsed = Duration.ofNanos(
                (long) (warm.stream().mapToDouble(Double::doubleValue).sum() * 1e6));
        return new Contest.Trial(
                CALLS, elapsed, right, Map.of("p50 ms", percentiles.get(50), "p99 ms", percentiles.get(99)));
    }
}
