package dev.sluice.pipelines.topology;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.sluice.pipelines.definition.Pipeline;
import dev.sluice.position.Position;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.Uuid;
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

    /** The halves of the id of the topic that all the offsets belong to. */
    private static final String TOPIC_HIGH = "H";

    private static final String TOPIC_LOW = "L";

    /**
     * One more than the leader epoch at {@link #SEEN}. Not in the commit's own field: fetched for a topic that was created again,
     * that would make the consumer ignore the new topic's leaders, whose epochs are lower.
     */
    private static final String EPOCH = "E";

    private static final Pattern NEXT_OFFSET_KEY = Pattern.compile("\\p{XDigit}{8}" + Figure.NEXT_OFFSET.letter);

    /** What is kept, each under the pipeline's id and a letter. */
    public enum Figure {
        GENERATION("g"),
        NEXT_OFFSET("n"),
        PROCESSED("p"),
        EMPTY("e"),
        DEAD_LETTERS("d"),
        LONG_WORDS("w"),
        LATE("l"),
        EVENT_TIME("t"),
        MISSED("");

        private final String letter;

        Figure(String letter) {
            this.letter = letter;
        }
    }

    private final String id;
    private final long[] figures = new long[Figure.values().length];
    private final ProcessorMetadata stored;
    private final boolean tracked;
    private final boolean started;
    private long seen;
    private Uuid topicId;
    private Optional<Integer> epoch;

    Progress(Pipeline pipeline, ProcessorMetadata stored) {
        this.stored = stored;
        id = Hashing.sha256().hashString(pipeline.name(), UTF_8).toString().substring(0, 8);
        tracked = stored.get(SEEN) != null;
        seen = read(SEEN);
        topicId = new Uuid(read(TOPIC_HIGH), read(TOPIC_LOW));
        epoch = Optional.of((int) read(EPOCH) - 1).filter(known -> known >= 0);
        started = read(keyOf(Figure.GENERATION)) == pipeline.generation();
        if (started) {
            Arrays.stream(Figure.values()).forEach(figure -> set(figure, read(keyOf(figure))));
        }
        set(Figure.GENERATION, pipeline.generation());
    }

    /** As of a commit. The offset is null if there was none. */
    public static Progress committed(Pipeline pipeline, @Nullable OffsetAndMetadata offset) {
        Progress progress = new Progress(
                pipeline,
                TopicPartitionMetadata.decode(offset == null ? "" : offset.metadata())
                        .processorMetadata());
        // Releases that kept no topic id left it to the committed offset to pass the transaction markers at the end.
        if (offset != null
                && progress.topicId.equals(Uuid.ZERO_UUID)
                && progress.get(Figure.NEXT_OFFSET) >= progress.seen) {
            progress.raise(Figure.NEXT_OFFSET, offset.offset());
        }
        return progress;
    }

    /** False before the first commit, and after an operator has set the group's offset. */
    boolean isTracked() {
        return tracked;
    }

    /** False until this generation's first commit. */
    boolean hasStarted() {
        return started;
    }

    /** Where the pipeline goes on. */
    public Position next() {
        long offset = get(Figure.NEXT_OFFSET);
        return new Position(topicId, offset, offset <= seen ? epoch : Optional.empty());
    }

    /** Comes before a bundle's records. */
    void follow(Bundle.Jump jump) {
        if (jump.rewound()) {
            set(Figure.NEXT_OFFSET, Math.min(get(Figure.NEXT_OFFSET), jump.from()));
            // Pipelines that are disabled just now have their places here too.
            storedKeys().stream()
                    .filter(NEXT_OFFSET_KEY.asMatchPredicate())
                    .forEach(key -> stored.put(key, Math.min(read(key), jump.from())));
        }
        long hadAlready = Math.max(0, get(Figure.NEXT_OFFSET) - jump.from());
        set(Figure.MISSED, get(Figure.MISSED) + Math.max(0, jump.missed() - hadAlready));
    }

    /** Streams shows them only in its stored form: a count, then each key with its length and its value. */
    private List<String> storedKeys() {
        List<String> keys = new ArrayList<>();
        ByteBuffer entries = ByteBuffer.wrap(stored.serialize());
        for (int left = entries.hasRemaining() ? entries.getInt() : 0; left > 0; left--) {
            byte[] key = new byte[entries.getInt()];
            entries.get(key).getLong();
            keys.add(new String(key, UTF_8));
        }
        return keys;
    }

    /** Comes after a bundle's records, and passes the transaction markers that follow them. */
    void reach(Position next) {
        seen = next.offset();
        topicId = next.topicId();
        epoch = next.leaderEpoch();
        raise(Figure.NEXT_OFFSET, seen);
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

    void save() {
        stored.put(SEEN, seen);
        stored.put(EPOCH, epoch.orElse(-1) + 1L);
        stored.put(TOPIC_HIGH, topicId.getMostSignificantBits());
        stored.put(TOPIC_LOW, topicId.getLeastSignificantBits());
        for (Figure figure : Figure.values()) {
            if (read(keyOf(figure)) != get(figure)) {
                stored.put(keyOf(figure), get(figure));
            }
        }
    }

    /** Any longer, and the figures of 16 pipelines could pass the 4,096 characters that a broker keeps. */
    private String keyOf(Figure figure) {
        return figure == Figure.MISSED ? id.substring(1) : id + figure.letter;
    }

    private long read(String key) {
        return Objects.requireNonNullElse(stored.get(key), 0L);
    }
}
