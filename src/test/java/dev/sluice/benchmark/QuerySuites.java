package dev.sluice.benchmark;

import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Comparators;
import com.google.common.math.Quantiles;
import dev.sluice.testing.Api;
import dev.sluice.testing.DistinctWords;
import dev.sluice.testing.PackagedService;
import dev.sluice.testing.Reply;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Queries over 5 million keys with {@code -Xmx512m}, one after another, while 10,000 records a second flow. */
final class QuerySuites {
    private static final int CALLS = 2_000;

    private QuerySuites() {}

    /** The path is under the pipeline's. */
    private record Query(String name, Supplier<String> path, Predicate<JsonNode> isRight) {}

    static void counts(Bench bench) throws Exception {
        int words = bench.options().scaled(5_000_000);
        Random random = new Random(1);
        Supplier<String> anyWord = () -> DistinctWords.word(random.nextInt(words));
        run(
                bench,
                String.format(Locale.ROOT, "Count queries over %,d distinct words", words),
                new Job("word-count", Corpus.load(bench.kafka(), DistinctWords.lines(words))),
                Program.UNICODE,
                Corpus.gcide().lines(),
                new Query(
                        "One word",
                        () -> "counts/" + anyWord.get(),
                        reply -> reply.path("count").asLong() == 1),
                new Query(
                        "Top 100",
                        () -> "counts?top=100",
                        reply -> reply.path("counts").size() == 100),
                new Query(
                        "Top 10 of a rare prefix",
                        () -> "counts?prefix=" + anyWord.get().substring(0, 3),
                        reply -> !reply.path("counts").isEmpty()));
    }

    static void rows(Bench bench) throws Exception {
        Events events = Events.of(bench.options().scaled(Events.FULL_COUNT), AggregateSuites.MANY_URLS);
        Random random = new Random(1);
        run(
                bench,
                String.format(Locale.ROOT, "Row queries over %,d keys", events.urls()),
                new Job("aggregate", Corpus.load(bench.kafka(), events.json())),
                AggregateSuites.TOTALS,
                events.json(),
                new Query(
                        "One row",
                        () -> "rows?key=" + Events.url(random.nextInt(events.urls())),
                        reply -> reply.at("/rows/0/value/orders").asLong() > 0),
                new Query("Top 100 by a sum", () -> "rows?top=100&by=revenue", QuerySuites::isTop100));
    }

    private static boolean isTop100(JsonNode reply) {
        List<BigDecimal> sums =
                reply.findValues("revenue").stream().map(JsonNode::decimalValue).toList();
        return sums.size() == 100 && Comparators.isInOrder(sums, Comparator.reverseOrder());
    }

    private static void run(
            Bench bench, String title, Job job, Map<String, String> pipeline, Iterable<String> flow, Query... queries)
            throws Exception {
        try (PackagedService service =
                Program.service(bench, job, pipeline, List.of("-Xmx512m")).awaitReady()) {
            Api api = service.api();
            await().atMost(Duration.ofMinutes(10))
                    .until(() -> api.get("/api/pipelines/p").ok().path("lag").asLong(1) == 0);
            try (Feed feed = new Feed(bench.kafka(), job.source(), flow, 10_000)) {
                Contest contest = new Contest(bench.options(), title + ", while input flows", "calls").expecting(true);
                for (Query query : queries) {
                    contest.add(query.name(), () -> measure(api, query));
                }
                contest.run();
            }
        } finally {
            bench.deleteTopics(job.id());
            bench.deleteTopics(job.source());
        }
    }

    /** Makes twice the calls, and takes the first half as a warm-up. */
    private static Contest.Trial measure(Api api, Query query) {
        List<Double> millis = new ArrayList<>();
        boolean right = true;
        for (int call = 0; call < 2 * CALLS; call++) {
            long start = System.nanoTime();
            Reply reply = api.get("/api/pipelines/p/" + query.path().get());
            millis.add((System.nanoTime() - start) / 1e6);
            right &= query.isRight().test(reply.ok());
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
