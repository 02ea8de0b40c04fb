package dev.sluice.benchmark;

import com.google.common.base.Preconditions;
import com.google.common.base.Stopwatch;
import dev.sluice.testing.Kafka;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.function.Function;

/**
 * The finish of an aggregate. Contenders differ in how many updates they write, so the target is read only once it has
 * been quiet for a while. If it then counts every event, the clock is set back to its last update.
 */
final class LastUpdate implements Finish {
    /** Twice the longest interval between commits or checkpoints. */
    private static final Duration QUIET = Duration.ofSeconds(10);

    private static final Duration TIMEOUT = Duration.ofMinutes(3);

    private final Kafka kafka;
    private final String topic;
    private final long events;
    private final Function<Rows, Object> resultOfTarget;
    private final EndOffsets ends;
    private final Stopwatch quiet = Stopwatch.createStarted();
    private OptionalLong end = OptionalLong.of(0);
    private OptionalLong endAtRead = end;
    private Rows rows = new Rows();

    LastUpdate(Kafka kafka, String topic, long events, Function<Rows, Object> resultOfTarget) {
        this.kafka = kafka;
        this.topic = topic;
        this.events = events;
        this.resultOfTarget = resultOfTarget;
        ends = new EndOffsets(kafka, topic);
    }

    @Override
    public boolean isReached() {
        OptionalLong before = end;
        end = ends.poll();
        if (end.isEmpty() || !end.equals(before)) {
            quiet.reset().start();
            return false;
        }
        if (end.equals(endAtRead)) {
            long counted = rows.events();
            Preconditions.checkState(
                    quiet.elapsed().compareTo(TIMEOUT) < 0, "The target stays at %s of %s events", counted, events);
            return counted >= events;
        }
        if (quiet.elapsed().compareTo(QUIET) >= 0) {
            read();
        }
        return false;
    }

    /** The next poll shows whether the target moved meanwhile. */
    private void read() {
        endAtRead = end;
        rows = Rows.ofTopic(kafka, topic);
        if (rows.events() < events) {
            System.err.println("  The output paused, so it was read while the clock ran");
        }
    }

    @Override
    public Duration delay() {
        return quiet.elapsed();
    }

    @Override
    public Object result() {
        return resultOfTarget.apply(rows);
    }
}
