package dev.sluice.pipelines.stateful;

import dev.sluice.pipelines.aggregation.Measures;
import dev.sluice.pipelines.aggregation.PartialRows;
import java.util.function.LongSupplier;

/** Shares the memory for sums evenly among the steps that are at work, in whichever pipeline. */
public final class SumBudget {
    /** A commit stores all that is held, and must do so well within the transaction's timeout. */
    private static final long MOST_BYTES = 160 << 20;

    private final LongSupplier available;
    private int holders;
    private volatile long share;

    /** What is available is asked whenever a step starts or stops work. */
    public SumBudget(LongSupplier available) {
        this.available = available;
    }

    private synchronized void changeHolders(int change) {
        holders += change;
        share = Math.min(MOST_BYTES, available.getAsLong()) / Math.max(1, holders);
    }

    /** One step's sums, which count from {@link #open} to {@link #release}. */
    final class Sums {
        final PartialRows rows;
        private boolean open;

        Sums(Measures measures) {
            rows = new PartialRows(measures);
        }

        void open() {
            if (!open) {
                open = true;
                changeHolders(1);
            }
        }

        boolean isFull() {
            return rows.footprint() > share;
        }

        /** A tally keeps its arrays, which may date from when fewer steps shared. */
        void trim() {
            rows.releaseIfLargerThan(share);
        }

        void release() {
            if (open) {
                open = false;
                rows.releaseIfLargerThan(0);
                changeHolders(-1);
            }
        }
    }
}
