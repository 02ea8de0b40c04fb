package dev.sluice.pipelines.steps;

import dev.sluice.pipelines.definition.Windows;
import dev.sluice.pipelines.store.CountStore;
import dev.sluice.pipelines.store.LocalCounts;
import dev.sluice.pipelines.store.SumBlock;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/**
 * The second half of word count. It adds partial sums to one partition's store, writes the new totals to the target,
 * and shows them to queries once they are committed.
 */
final class TotalsStep implements Step {
    private final @Nullable Windows windows;
    private final Progress progress;
    private final CountStore store;
    private final TotalWriter totals;
    private final LocalCounts.Publisher queries;
    private final SumBudget.Sums sums;
    private long eventTime;
    private boolean closed;

    TotalsStep(
            @Nullable Windows windows,
            Progress progress,
            CountStore store,
            TotalWriter totals,
            LocalCounts.Publisher queries,
            SumBudget.Sums sums) {
        this.windows = windows;
        this.progress = progress;
        this.store = store;
        this.totals = totals;
        this.queries = queries;
        this.sums = sums;
        queries.publish(store.snapshot(progress.next().offset()));
    }

    @Override
    public void process(ConsumerRecord<byte[], byte[]> block) {
        sums.open();
        eventTime = Math.max(eventTime, SumBlock.read(block.value(), sums.tally::add));
        if (sums.isFull()) {
            storeSums();
        }
    }

    @Override
    public Runnable beforeCommit() {
        storeSums();
        sums.trim();
        return () -> {
            if (!closed) {
                store.transactionCommitted();
                queries.publish(store.snapshot(progress.next().offset()));
            }
        };
    }

    private void storeSums() {
        if (windows != null) {
            store.expireBefore(windows.horizon(eventTime));
        }
        store.addAll(sums.tally, totals::write);
    }

    @Override
    public void rest() {
        sums.release();
    }

    @Override
    public void close() {
        closed = true;
        queries.withdraw();
        sums.release();
    }
}
