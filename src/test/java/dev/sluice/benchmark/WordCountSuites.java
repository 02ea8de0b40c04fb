package dev.sluice.benchmark;

import com.google.common.base.Preconditions;
import com.google.common.primitives.Longs;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.PlainWords;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;

/** Word count, from launch to the last count visible, checked against an independent count. */
final class WordCountSuites {
    private static final int GCIDE_COPIES = 6;
    private static final int FORTUNE_WORDS = 20_000_000;

    private WordCountSuites() {}

    /** Counts, in a form that is cheap to compare and to print. */
    private record Summary(long words, int distinct, int hash) {
        static Summary of(Map<String, Long> counts) {
            return new Summary(
                    counts.values().stream().mapToLong(Long::longValue).sum(),
                    counts.size(),
                    counts.entrySet().stream()
                            .mapToInt(count -> (count.getKey() + "=" + count.getValue()).hashCode())
                            .sum());
        }
    }

    private record Input(String topic, Summary expected) {
        Callable<Contest.Trial> countedBy(Bench bench, Program program) {
            return () -> {
                Contest.Trial trial = program.time(
                        bench,
                        new Job("word-count", topic),
                        expected.words(),
                        target -> new Totals(bench.kafka(), target, expected.words()));
                Preconditions.checkState(
                        trial.result().equals(expected), "Counted %s, not %s", trial.result(), expected);
                return new Contest.Trial(trial.amount(), trial.elapsed(), "equal to an independent count");
            };
        }
    }

    static void english(Bench bench) throws Exception {
        Corpus corpus = Corpus.gcide();
        int lines = bench.options().scaled(corpus.lines().size() * GCIDE_COPIES);
        String topic = Corpus.load(bench.kafka(), corpus.first(lines));
        Input ascii = new Input(topic, count(corpus, lines, PlainWords::asciiFolded));
        Input unicode = new Input(topic, count(corpus, lines, PlainWords::folded));
        new Contest(bench.options(), title(corpus, ascii), "words")
                .add("Sluice, ascii", ascii.countedBy(bench, Program.sluice(Program.ASCII)))
                .addPrevious(ascii.countedBy(bench, Program.previous(Program.ASCII)))
                .add("Sluice, unicode", unicode.countedBy(bench, Program.sluice(Program.UNICODE)))
                .add("Textbook", ascii.countedBy(bench, Program.textbook("ascii", List.of())))
                .add("Textbook, tuned", ascii.countedBy(bench, Program.textbook("ascii", Program.TUNED)))
                .add("Flink SQL", ascii.countedBy(bench, FlinkSql.WORD_COUNT))
                .run();
        bench.deleteTopics(topic);
    }

    static void otherLanguages(Bench bench) throws Exception {
        for (Corpus corpus : List.of(
                Corpus.fortunes("fortunes-ru", "ru"),
                Corpus.fortunes("fortunes-de", "de"),
                Corpus.fortunes("fortunes-zh", "chinese"))) {
            int size = corpus.lines().size();
            int lines = (int) ((long) bench.options().scaled(FORTUNE_WORDS)
                    * size
                    / count(corpus, size, PlainWords::folded).words());
            Input input = new Input(
                    Corpus.load(bench.kafka(), corpus.first(lines)), count(corpus, lines, PlainWords::folded));
            new Contest(bench.options(), title(corpus, input), "words")
                    .add("Sluice", input.countedBy(bench, Program.sluice(Program.UNICODE)))
                    .add(
                            "Textbook, tuned, with ICU",
                            input.countedBy(bench, Program.textbook("unicode", Program.TUNED)))
                    .run();
            bench.deleteTopics(input.topic());
        }
    }

    static void growth(Bench bench) throws Exception {
        Corpus corpus = Corpus.gcide();
        Contest contest = new Contest(bench.options(), "Word count as the input grows", "words");
        List<String> topics = new ArrayList<>();
        for (int times : List.of(1, 10)) {
            int lines = times * bench.options().scaled(corpus.lines().size() * 2);
            Input input = new Input(
                    Corpus.load(bench.kafka(), corpus.first(lines)), count(corpus, lines, PlainWords::folded));
            contest.add(
                    String.format(
                            Locale.ROOT, "Sluice, %,d words", input.expected().words()),
                    input.countedBy(bench, Program.sluice(Program.UNICODE)));
            topics.add(input.topic());
        }
        contest.run();
        topics.forEach(bench::deleteTopics);
    }

    private static String title(Corpus corpus, Input input) {
        return String.format(
                Locale.ROOT,
                "Word count, %,d words of %s, launch to last count visible",
                input.expected().words(),
                corpus.name());
    }

    /** Of the first lines of the repeated corpus. */
    private static Summary count(Corpus corpus, int lines, Function<String, List<String>> words) {
        Map<String, Long> counts = new HashMap<>();
        int size = corpus.lines().size();
        for (int line = 0; line < Math.min(size, lines); line++) {
            long copies = lines / size + (line < lines % size ? 1 : 0);
            words.apply(corpus.lines().get(line)).forEach(word -> counts.merge(word, copies, Long::sum));
        }
        return Summary.of(counts);
    }

    /** Follows a target until its totals add up to the number of words. */
    private static final class Totals implements Finish {
        private final KafkaConsumer<byte[], byte[]> consumer;
        private final Map<String, Long> counts = new HashMap<>();
        private long missing;

        Totals(Kafka kafka, String topic, long words) {
            consumer = kafka.newConsumer(Map.of("fetch.max.wait.ms", 500));
            consumer.assign(kafka.endOffsets(topic).keySet());
            missing = words;
        }

        @Override
        public boolean isReached() {
            for (ConsumerRecord<byte[], byte[]> update : consumer.poll(Duration.ofMillis(100))) {
                long total = Longs.fromByteArray(update.value());
                missing -= total - Objects.requireNonNullElse(counts.put(Kafka.text(update.key()), total), 0L);
            }
            return missing <= 0;
        }

        @Override
        public Object result() {
            return Summary.of(counts);
        }

        @Override
        public void close() {
            consumer.close();
        }
    }
}
