package dev.sluice.pipelines.stateful;

import dev.sluice.pipelines.aggregation.Measures;
import dev.sluice.pipelines.definition.Pipeline;
import dev.sluice.pipelines.definition.Windows;
import dev.sluice.pipelines.steps.Input;
import dev.sluice.pipelines.steps.Progress;
import dev.sluice.pipelines.steps.Progress.Statistic;
import dev.sluice.pipelines.steps.Step;
import dev.sluice.pipelines.steps.StepContext;
import dev.sluice.pipelines.store.RowKeys;
import java.math.BigDecimal;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/**
 * The first half of an aggregate or a word count. It adds a source partition's rows up in memory, as totals and in their
 * windows, and shuffles them before each commit, and whenever they outgrow their share of the heap.
 */
abstract class PartialAggregation implements Step {
    /** A time further ahead of the wall clock does not move event time. */
    private static final long CLOCK_SKEW_MILLIS = 60_000;

    final StepContext context;
    final Measures measures;
    private final Input input;
    private final @Nullable Windows windows;
    private final SumBudget.Sums sums;
    private final Shuffle shuffle;
    private final byte[] windowKey;
    private boolean inWindow;

    PartialAggregation(Pipeline pipeline, StepContext context, Input input, SumBudget budget, int longestKey) {
        this.context = context;
        this.input = input;
        measures = pipeline.measures();
        windows = pipeline.windows();
        sums = budget.new Sums(measures);
        shuffle = new Shuffle(pipeline, context);
        windowKey = RowKeys.inWindow(0, new byte[longestKey]);
    }

    /** Comes before a record's rows, and is the last thing that may refuse it. */
    final void begin(ConsumerRecord<byte[], byte[]> record) {
        if (windows != null) {
            enterWindow(windows, input.timeOf(record));
        }
        sums.open();
    }

    private void enterWindow(Windows tumbling, long time) {
        Progress progress = context.progress();
        long start = tumbling.startOf(time);
        inWindow = !tumbling.isClosed(start, progress.get(Statistic.EVENT_TIME));
        if (!inWindow) {
            progress.increment(Statistic.LATE);
        }
        if (time <= context.now() + CLOCK_SKEW_MILLIS) {
            progress.raise(Statistic.EVENT_TIME, Math.min(time, context.now()));
        }
        RowKeys.moveToWindow(windowKey, start);
    }

    /** Without a row, it adds one to a count. */
    final void add(byte[] key, int offset, int length, @Nullable BigDecimal @Nullable [] row) {
        addTo(key, offset, length, row);
        if (inWindow) {
            System.arraycopy(key, offset, windowKey, RowKeys.WINDOW_PREFIX, length);
            addTo(windowKey, 0, RowKeys.WINDOW_PREFIX + length, row);
        }
        if (sums.isFull()) {
            send();
        }
    }

    private void addTo(byte[] key, int offset, int length, @Nullable BigDecimal @Nullable [] row) {
        if (row == null) {
            sums.rows.count(key, offset, length);
        } else {
            sums.rows.add(key, offset, length, row);
        }
    }

    @Override
    public final Runnable beforeCommit() {
        send();
        sums.trim();
        return Step.super.beforeCommit();
    }

    private void send() {
        sums.rows.drain(
                false,
                (key, offset, length, row) -> shuffle.add(
                        key, offset, length, Measures.mostBytes(row), block -> measures.toBlock(row, block)));
        shuffle.flush();
    }

    @Override
    public final void rest() {
        sums.release();
    }

    @Override
    public final void close() {
        sums.release();
    }
}
