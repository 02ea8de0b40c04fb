package dev.sluice.pipelines.stateful;

import dev.sluice.pipelines.aggregation.Measures;
import dev.sluice.pipelines.definition.Pipeline;
import dev.sluice.pipelines.definition.Windows;
import dev.sluice.pipelines.steps.Step;
import dev.sluice.pipelines.store.RowBlock;
import dev.sluice.pipelines.store.RowKeys;
import dev.sluice.pipelines.store.Rows;
import java.math.BigDecimal;
import java.util.Arrays;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** The second half of an aggregate or a word count. It merges partial rows into one partition's, and writes the new totals. */
public final class TotalsStep implements Step {
    private final Measures measures;
    private final @Nullable Windows windows;
    private final Rows rows;
    private final @Nullable TotalWriter totals;
    private final SumBudget.Sums sums;
    private long eventTime;

    /** Without a writer, it only keeps the rows. */
    public TotalsStep(Pipeline pipeline, Rows rows, @Nullable TotalWriter totals, SumBudget budget) {
        this.rows = rows;
        this.totals = totals;
        measures = pipeline.measures();
        windows = pipeline.windows();
        sums = budget.new Sums(measures);
    }

    @Override
    public void process(ConsumerRecord<byte[], byte[]> record) {
        sums.open();
        long time = RowBlock.read(
                record.value(),
                (key, offset, length, block) -> sums.rows.add(key, offset, length, measures.fromBlock(block)));
        eventTime = Math.max(eventTime, time);
        if (sums.isFull()) {
            store();
        }
    }

    @Override
    public Runnable beforeCommit() {
        store();
        sums.trim();
        return Step.super.beforeCommit();
    }

    /** RocksDB reads and writes much faster in the order of the keys. */
    private void store() {
        long horizon = windows == null ? 0 : rows.expireBefore(windows.horizon(eventTime));
        sums.rows.drain(true, (bytes, offset, length, row) -> {
            byte[] key = Arrays.copyOfRange(bytes, offset, offset + length);
            if (RowKeys.isTotal(key) || RowKeys.windowOf(key) >= horizon) {
                merge(key, row);
            }
        });
        rows.apply();
    }

    private void merge(byte[] key, @Nullable BigDecimal[] row) {
        byte[] earlier = rows.get(key);
        if (earlier != null) {
            measures.merge(row, earlier);
        }
        rows.put(key, measures.toStored(row));
        if (totals != null && RowKeys.isTotal(key)) {
            totals.write(key, row);
        }
    }

    @Override
    public void rest() {
        sums.release();
    }

    @Override
    public void close() {
        sums.release();
    }
}
