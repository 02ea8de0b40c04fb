package dev.sluice.benchmark;

import dev.sluice.testing.Kafka;
import dev.sluice.testing.PlainWords;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import org.apache.kafka.common.utils.Utils;

/** The pipelines without state, from launch to the last record visible. */
final class CopySuites {
    private CopySuites() {}

    /** A source, and the values that a pipeline must make of it. */
    private record Input(Bench bench, String type, String topic, Digest expected, ToIntFunction<byte[]> hashOfValue)
            implements AutoCloseable {
        Contest contest(String work, Map<String, String> pipeline) {
            String title =
                    String.format(Locale.ROOT, "%s, %,d records out, launch to last visible", work, expected.records());
            return new Contest(bench.options(), title, "records")
                    .expecting(expected.toString())
                    .add("Sluice", copiedBy(Program.sluice(pipeline)))
                    .addPrevious(copiedBy(Program.previous(pipeline)));
        }

        Callable<Contest.Trial> copiedBy(Program program) {
            return () -> program.time(
                    bench,
                    new Job(type, topic),
                    expected.records(),
                    target -> new LastRecord(bench.kafka(), target, expected.records(), hashOfValue));
        }

        @Override
        public void close() {
            bench.deleteTopics(topic);
        }
    }

    static void pipe(Bench bench) throws Exception {
        try (Input input = lines(bench, "pipe", 12, List::of)) {
            againstTextbook(input, Map.of())
                    .add("Flink SQL", input.copiedBy(FlinkSql.PIPE))
                    .run();
        }
    }

    static void lineSplit(Bench bench) throws Exception {
        try (Input input = lines(bench, "line-split", 6, PlainWords::ascii)) {
            againstTextbook(input, Program.ASCII).run();
        }
    }

    /** Compares parsed values, as Flink spells numbers in its own way. */
    static void mask(Bench bench) throws Exception {
        Events events = Events.of(bench.options().scaled(Events.FULL_COUNT), Events.USUAL_URLS);
        Digest expected = new Digest();
        events.real().forEach(event -> expected.add(event.withEmail("***").hashCode()));
        String topic = Corpus.load(bench.kafka(), events.json());
        try (Input input = new Input(
                bench, "pipe", topic, expected, value -> Event.parse(value).hashCode())) {
            input.contest("Filter and mask a field", Map.of("where", Event.IS_REAL, "set.\"/email\"", "'***'"))
                    .add("Flink SQL", input.copiedBy(FlinkSql.MASK))
                    .run();
        }
    }

    private static Input lines(Bench bench, String type, int copies, Function<String, List<String>> outputOfLine)
            throws IOException {
        Corpus corpus = Corpus.gcide();
        Iterable<String> lines =
                corpus.first(bench.options().scaled(corpus.lines().size() * copies));
        Digest expected = new Digest();
        lines.forEach(
                line -> outputOfLine.apply(line).forEach(value -> expected.add(Utils.murmur2(Kafka.bytes(value)))));
        return new Input(bench, type, Corpus.load(bench.kafka(), lines), expected, Utils::murmur2);
    }

    private static Contest againstTextbook(Input input, Map<String, String> pipeline) {
        return input.contest(input.type(), pipeline)
                .add("Textbook", input.copiedBy(Program.textbook("ascii", List.of())))
                .add("Textbook, tuned", input.copiedBy(Program.textbook("ascii", Program.TUNED)));
    }
}
