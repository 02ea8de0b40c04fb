package dev.sluice.pipelines.topology;

import dev.sluice.pipelines.words.Tally;

/** Shares their budget evenly among the tasks that hold sums, however many this replica runs. */
final class SumBudget {
    /** A commit stores all that is held, and must do so well within the transaction's timeout. */
    private static final long MOST_BYTES = 160 << 20;

    private final long bytes;
    private int holders;
    private volatile long share;

    SumBudget(long available) {
        bytes = Math.min(MOST_BYTES, available);
        share = bytes;
    }

    synchronized void join() {
        share = bytes / ++holders;
    }

    synchronized void leave() {
        share = bytes / Math.max(1, --holders);
    }

    /** A tally keeps its arrays, which may date from when fewer tasks shared. */
    void trim(Tally tally) {
        tally.releaseIfLargerThan(share);
    }

    boolean isExceededBy(Tally tally) {
        return tally.footprint() > share;
    }
}
