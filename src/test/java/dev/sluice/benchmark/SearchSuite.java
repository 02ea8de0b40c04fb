package dev.sluice.benchmark;

import static dev.sluice.benchmark.Contest.warmed;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;

/** One user's events, found by an expression and by text. */
final class SearchSuite implements Benchmark.Suite {
    private static final Duration WARM_UP = Duration.ofSeconds(15);

    @Override
    public void run(Bench bench) throws Exception {
        Events events = Events.of(bench.options().scaled(3_000_000), Events.USUAL_URLS);
        String user = events.stream().findFirst().orElseThrow().user();
        long matches =
                events.stream().filter(event -> event.user().equals(user)).count();
        String where = "where=" + URLEncoder.encode("value.user == '" + user + "'", UTF_8);
        String contains = "contains=" + URLEncoder.encode(user + '"', UTF_8);
        try (TopicReads topic = new TopicReads(bench, Corpus.load(bench.kafka(), events.json()), events.count());
                Gateway gateway = new Gateway(bench, Map.of())) {
            String title = String.format(Locale.ROOT, "Searching %,d events for %d", events.count(), matches);
            new Contest(bench.options(), title, "records")
                    .expecting((long) events.count())
                    .add("Sluice, where", warmed(WARM_UP, () -> topic.search(gateway.api(), where, matches)))
                    .add("Sluice, contains", warmed(WARM_UP, () -> topic.search(gateway.api(), contains, matches)))
                    .run();
        }
    }
}
