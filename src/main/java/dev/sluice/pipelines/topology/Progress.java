package dev.sluice.pipelines.topology;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.sluice.pipelines.definition.Pipeline;
import java.util.Arrays;
import java.util.Objects;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.streams.processor.internals.ProcessorMetadata;
import org.apache.kafka.streams.processor.internals.TopicPartitionMetadata;
import org.jspecify.annotations.Nullable;

/**
 * How far one pipeline is in one source partition. Pipelines on a source share its committed offset, so each keeps its
 * own place in that offset's metadata, where it commits with the pipeline's output. Every later release must read it.
 */
public final class Progress {
    /** The offset after the last record that any pipeline was shown. */
    private static final String SEEN = "seen";

    /** What is kept, each under the pipeline's id and a letter. */
    public enum Figure {
        GENERATION('g'),
        NEXT_OFFSET('n'),
        PROCESSED('p'),
        EMPTY('e'),
        DEAD_LETTERS('d'),
        LONG_WORDS('w'),
        LATE('l'),
        EVENT_TIME('t');

        private final char letter;

        Figure(char letter) {
            this.letter = letter;
        }
    }

    private final String id;
    private final long[] figures = new long[Figure.values().length];
    private final boolean tracked;
    private long seen;

    Progress(Pipeline pipeline, ProcessorMetadata stored) {
        id = Hashing.sha256().hashString(pipeline.name(), UTF_8).toString().substring(0, 8);
        tracked = stored.get(SEEN) != null;
        seen = Objects.requireNonNullElse(stored.get(SEEN), 0L);
        if (read(stored, Figure.GENERATION) == pipeline.generation()) {
            Arrays.stream(Figure.values()).forEach(figure -> set(figure, read(stored, figure)));
        }
        set(Figure.GENERATION, pipeline.generation());
    }

    /** As of a commit. The offset is null if there was none. */
    public static Progress committed(Pipeline pipeline, @Nullable OffsetAndMetadata offset) {
        Progress progress = new Progress(
                pipeline,
                TopicPartitionMetadata.decode(offset == null ? "" : offset.metadata())
                        .processorMetadata());
        // The committed offset is also past the transaction markers that follow the last record.
        if (offset != null && progress.get(Figure.NEXT_OFFSET) >= progress.seen) {
            progress.raise(Figure.NEXT_OFFSET, offset.offset());
        }
        return progress;
    }

    /** False before the first commit, and after an operator has set the group's offset. */
    boolean isTracked() {
        return tracked;
    }

    /** Notes a record. False if the pipeline had it already, and another one is catching up. */
    boolean advanceOver(long offset) {
        seen = offset + 1;
        if (offset < get(Figure.NEXT_OFFSET)) {
            return false;
        }
        set(Figure.NEXT_OFFSET, seen);
        increment(Figure.PROCESSED);
        return true;
    }

    @SuppressWarnings("EnumOrdinal")
    public long get(Figure figure) {
        return figures[figure.ordinal()];
    }

    @SuppressWarnings("EnumOrdinal")
    private void set(Figure figure, long value) {
        figures[figure.ordinal()] = value;
    }

    void raise(Figure figure, long value) {
        set(figure, Math.max(get(figure), value));
    }

    void increment(Figure figure) {
        set(figure, get(figure) + 1);
    }

    void save(ProcessorMetadata stored) {
        stored.put(SEEN, seen);
        for (Figure figure : Figure.values()) {
            if (read(stored, figure) != get(figure)) {
                stored.put(id + figure.letter, get(figure));
            }
        }
    }

    private long read(ProcessorMetadata stored, Figure figure) {
        return Objects.requireNonNullElse(stored.get(id + figure.letter), 0L);
    }
}
