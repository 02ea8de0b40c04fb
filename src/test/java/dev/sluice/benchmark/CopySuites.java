package dev.sluice.benchmark;

import com.google.common.collect.Maps;
import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.PlainWords;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Function;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.Utils;

/** The pipelines without state, from launch to the last record visible. */
final class CopySuites {
    private CopySuites() {}

    /** Values in any order. */
    private static final class Digest {
        private long records;
        private long hash;

        void add(byte[] value) {
            records++;
            hash += Utils.murmur2(value);
        }

        @Override
        public String toString() {
            return records + " records, hash " + hash;
        }
    }

    static void pipe(Bench bench) throws Exception {
        run(bench, "pipe", 12, List::of);
    }

    static void lineSplit(Bench bench) throws Exception {
        run(bench, "line-split", 6, PlainWords::ascii);
    }

    private static void run(Bench bench, String type, int copies, Function<String, List<String>> outputOfLine)
            throws Exception {
        Corpus corpus = Corpus.gcide();
        Iterable<String> lines =
                corpus.first(bench.options().scaled(corpus.lines().size() * copies));
        String source = Corpus.load(bench.kafka(), lines);
        Digest expected = new Digest();
        lines.forEach(line -> outputOfLine.apply(line).forEach(value -> expected.add(Kafka.bytes(value))));
        Function<Program, Callable<Contest.Trial>> trial = program -> () -> program.time(
                bench,
                new Program.Job(type, source),
                expected.records,
                target -> new Arrival(bench.kafka(), target, expected.records));
        new Contest(
                        bench.options(),
                        String.format(
                                Locale.ROOT, "%s, %,d records out, launch to last visible", type, expected.records),
                        "records")
                .expecting(expected.toString())
                .add("Sluice", trial.apply(Program.sluice("ascii")))
                .addPrevious(trial.apply(Program.previous("ascii")))
                .add("Textbook", trial.apply(Program.textbook("ascii", List.of())))
                .add("Textbook, tuned", trial.apply(Program.textbook("ascii", Program.TUNED)))
                .run();
        bench.deleteTopics(source);
    }

    /** Watches offsets alone, as reading along would take a core from the contender. */
    private static final class Arrival implements Program.Finish {
        private final Kafka kafka;
        private final String topic;
        private final long records;
        private final Set<TopicPartition> partitions;

        Arrival(Kafka kafka, String topic, long records) {
            this.kafka = kafka;
            this.topic = topic;
            this.records = records;
            partitions = kafka.endOffsets(topic).keySet();
        }

        /** Transaction markers take offsets too, so no transaction may be open either. */
        @Override
        public boolean isReached() {
            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(50));
            long stable = sumOfEnds(IsolationLevel.READ_COMMITTED);
            return stable >= records && stable == sumOfEnds(IsolationLevel.READ_UNCOMMITTED);
        }

        private long sumOfEnds(IsolationLevel level) {
            return Futures.getUnchecked(kafka.admin()
                            .listOffsets(
                                    Maps.asMap(partitions, partition -> OffsetSpec.latest()),
                                    new ListOffsetsOptions(level))
                            .all())
                    .values()
                    .stream()
                    .mapToLong(end -> end.offset())
                    .sum();
        }

        @Override
        public Object result() {
            Digest digest = new Digest();
            kafka.read(topic, record -> digest.add(record.value()));
            return digest.toString();
        }

        @Override
        public void close() {}
    }
}
