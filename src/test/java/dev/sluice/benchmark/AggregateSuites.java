package dev.sluice.benchmark;

import com.google.common.collect.ImmutableMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.BiFunction;

/** Count and sum by URL with a filter, from launch to the last row visible, checked against an independent sum. */
final class AggregateSuites {
    static final Map<String, String> TOTALS = Map.of(
            "where", Event.IS_REAL,
            "group-by", "value.url",
            "measures.orders", "count()",
            "measures.revenue", "sum(value.amount)");
    static final int MANY_URLS = 5_000_000;

    private static final Map<String, String> WINDOWS = ImmutableMap.<String, String>builder()
            .putAll(TOTALS)
            .put("window", "1m")
            .put("time", "value.time")
            .buildOrThrow();

    private AggregateSuites() {}

    /** A topic of events, and the rows that they must give. */
    private record Input(Bench bench, String topic, Events events, Rows.Summary expected) implements AutoCloseable {
        Input(Bench bench, Events events, Rows expected) {
            this(bench, Corpus.load(bench.kafka(), events.json()), events, expected.summary());
        }

        Contest contest(String shape) {
            String title = String.format(
                    Locale.ROOT,
                    "Count and sum by URL%s, %,d events into %,d rows, launch to last row visible",
                    shape,
                    events.count(),
                    expected.rows());
            return new Contest(bench.options(), title, "events").expecting(expected);
        }

        Callable<Contest.Trial> summedBy(Program program) {
            return summedBy(program, (job, target) -> target);
        }

        Callable<Contest.Trial> summedBy(Program program, BiFunction<Job, Rows, Rows> rowsToCheck) {
            return () -> {
                Job job = new Job("aggregate", topic);
                return program.time(
                        bench,
                        job,
                        events.count(),
                        target -> new LastUpdate(
                                bench.kafka(),
                                target,
                                expected.events(),
                                rows -> rowsToCheck.apply(job, rows).summary()));
            };
        }

        @Override
        public void close() {
            bench.deleteTopics(topic);
        }
    }

    static void usualKeys(Bench bench) throws Exception {
        try (Input input = byUrl(bench, Events.USUAL_URLS)) {
            totals(input)
                    .add("Textbook, tuned", input.summedBy(Program.textbook("none", Program.TUNED)))
                    .run();
        }
    }

    static void fewKeys(Bench bench) throws Exception {
        try (Input input = byUrl(bench, 100)) {
            totals(input).run();
        }
    }

    static void manyKeys(Bench bench) throws Exception {
        try (Input input = byUrl(bench, MANY_URLS)) {
            totals(input).run();
        }
    }

    /** Flink writes its windows to the target. Sluice writes totals there, and is asked for its windows. */
    static void windows(Bench bench) throws Exception {
        Events events = events(bench, Events.USUAL_URLS);
        BiFunction<Job, Rows, Rows> queried = (job, totals) -> Rows.ofWindows(job.api(), events.windows());
        try (Input input = new Input(
                bench,
                events,
                Rows.of(events.real(), event -> Rows.keyInWindow(Events.windowOf(event), event.url())))) {
            input.contest(" and minute")
                    .add("Sluice", input.summedBy(Program.sluice(WINDOWS), queried))
                    .addPrevious(input.summedBy(Program.previous(WINDOWS), queried))
                    .add("Flink SQL", input.summedBy(FlinkSql.WINDOWS))
                    .run();
        }
    }

    private static Events events(Bench bench, int urls) {
        return Events.of(bench.options().scaled(Events.FULL_COUNT), urls);
    }

    private static Input byUrl(Bench bench, int urls) {
        Events events = events(bench, urls);
        return new Input(bench, events, Rows.of(events.real(), Event::url));
    }

    private static Contest totals(Input input) {
        return input.contest("")
                .add("Sluice", input.summedBy(Program.sluice(TOTALS)))
                .addPrevious(input.summedBy(Program.previous(TOTALS)))
                .add("Flink SQL", input.summedBy(FlinkSql.TOTALS));
    }
}
