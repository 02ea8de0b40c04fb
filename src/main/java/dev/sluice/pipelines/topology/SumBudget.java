package dev.sluice.pipelines.topology;

import dev.sluice.pipelines.words.Tally;

/** Shares a part of the heap evenly among the tasks that hold sums, however many this replica runs. */
final class SumBudget {
    /** A commit stores all that is held, and must do so well within the transaction's timeout. */
    private static final long MOST_BYTES = 160 << 20;

    private static final int HEAP_SHARE = 6;

    private final long bytes = Math.min(MOST_BYTES, Runtime.getRuntime().maxMemory() / HEAP_SHARE);
    private int holders;
    private volatile long share = bytes;

    synchronized void join() {
        share = bytes / ++holders;
    }

    synchronized void leave() {
        share = bytes / Math.max(1, --holders);
    }

    boolean isExceededBy(Tally tally) {
        return tally.footprint() > share;
    }
}
