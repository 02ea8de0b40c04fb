package dev.sluice.pipelines.steps;

import dev.sluice.position.Position;
import dev.sluice.problem.Parameters;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;

/**
 * How far a pipeline is in one partition of its input, and what it has met there. It is committed with the pipeline's
 * output as named numbers, which every later release must read.
 */
public final class Progress {
    private static final String NEXT = "next";
    private static final String TOPIC_HIGH = "topic-high";
    private static final String TOPIC_LOW = "topic-low";
    /**
     * Not in the commit's own field: fetched for a topic that was created again, that would make the consumer ignore the
     * new topic's leaders, whose epochs are lower.
     */
    private static final String EPOCH = "epoch";

    /** Each is stored under its name, spelt {@code like-this}. */
    public enum Statistic {
        PROCESSED,
        EMPTY,
        DEAD_LETTERS,
        LONG_WORDS,
        LATE,
        MISSED,
        EVENT_TIME,
        MISSING_FIELD
    }

    private final long[] statistics = new long[Statistic.values().length];
    private Position next;

    public Progress(Position next) {
        this.next = next;
    }

    /** At an offset of whatever topic has the name now. */
    public static Progress at(long offset) {
        return new Progress(new Position(Uuid.ZERO_UUID, offset, Optional.empty()));
    }

    /** Empty if the numbers are no pipeline's, as after an operator has set the group's offset. */
    public static Optional<Progress> read(Function<String, @Nullable Long> stored) {
        if (stored.apply(NEXT) == null) {
            return Optional.empty();
        }
        Function<String, Long> number = name -> Objects.requireNonNullElse(stored.apply(name), 0L);
        Progress progress = new Progress(new Position(
                new Uuid(number.apply(TOPIC_HIGH), number.apply(TOPIC_LOW)),
                number.apply(NEXT),
                Optional.ofNullable(stored.apply(EPOCH)).map(Long::intValue).filter(epoch -> epoch >= 0)));
        for (Statistic statistic : Statistic.values()) {
            progress.add(statistic, number.apply(Parameters.spelling(statistic)));
        }
        return Optional.of(progress);
    }

    public Map<String, Long> toNumbers() {
        Map<String, Long> numbers = new LinkedHashMap<>();
        numbers.put(NEXT, next.offset());
        numbers.put(TOPIC_HIGH, next.topicId().getMostSignificantBits());
        numbers.put(TOPIC_LOW, next.topicId().getLeastSignificantBits());
        numbers.put(EPOCH, next.leaderEpoch().orElse(-1).longValue());
        for (Statistic statistic : Statistic.values()) {
            numbers.put(Parameters.spelling(statistic), get(statistic));
        }
        return numbers;
    }

    /** Where the pipeline goes on. */
    public Position next() {
        return next;
    }

    public void reach(Position position) {
        next = position;
    }

    @SuppressWarnings("EnumOrdinal")
    public long get(Statistic statistic) {
        return statistics[statistic.ordinal()];
    }

    @SuppressWarnings("EnumOrdinal")
    public void add(Statistic statistic, long amount) {
        statistics[statistic.ordinal()] += amount;
    }

    public void increment(Statistic statistic) {
        add(statistic, 1);
    }

    public void raise(Statistic statistic, long value) {
        add(statistic, Math.max(0, value - get(statistic)));
    }
}
