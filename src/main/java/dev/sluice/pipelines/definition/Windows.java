package dev.sluice.pipelines.definition;

import java.time.Duration;

/** Tumbling event-time windows, aligned to the epoch. Times are epoch milliseconds. */
public record Windows(Duration size, Duration grace, Duration retention) {
    /** The start of the window that holds a time. */
    public long startOf(long time) {
        return time - Math.floorMod(time, size.toMillis());
    }

    /** Whether a window takes no more records, once event time has reached {@code clock}. */
    public boolean isClosed(long start, long clock) {
        return start <= clock - size.toMillis() - grace.toMillis();
    }

    /** The start of the oldest window that is kept, once event time has reached {@code clock}. */
    public long horizon(long clock) {
        return Math.max(0, startOf(clock - retention.toMillis()));
    }
}
