package dev.sluice.benchmark;

import java.time.Duration;

/** Tells when a job's output is all there, and what it is. */
interface Finish extends AutoCloseable {
    /** Waits a moment at most, unless the output has stopped. */
    boolean isReached();

    /** How long ago the last output became visible, if {@link #isReached} tells that late. */
    default Duration delay() {
        return Duration.ZERO;
    }

    /** Called after the clock has stopped, while the program still runs. */
    Object result();

    @Override
    default void close() {}
}
