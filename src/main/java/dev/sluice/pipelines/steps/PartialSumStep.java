package dev.sluice.pipelines.steps;

import dev.sluice.pipelines.definition.Pipeline;
import dev.sluice.pipelines.definition.Windows;
import dev.sluice.pipelines.steps.Progress.Statistic;
import dev.sluice.pipelines.steps.StepContext.Sink;
import dev.sluice.pipelines.store.CountKeys;
import dev.sluice.pipelines.store.SumBlock;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/**
 * The first half of word count. It sums a source partition's words in memory, and sends the sums in blocks to the
 * partitions that own the words: before each commit, and whenever they outgrow their share of the heap.
 */
final class PartialSumStep implements Step {
    private static final int BLOCK_BYTES = 48 << 10;
    /** A timestamp further ahead of the wall clock does not move event time. */
    private static final long CLOCK_SKEW_MILLIS = 60_000;

    private final Pipeline pipeline;
    private final StepContext context;
    private final Progress progress;
    private final Words words;
    private final String sumsTopic;
    private final int partitions;
    private final @Nullable Windows windows;
    private final SumBudget.Sums sums;
    private final Consumer<byte[]> counter;
    private final byte[] windowKey;
    private boolean inWindow;
    private long announcedTime;

    PartialSumStep(Pipeline pipeline, StepContext context, Words words, SumBudget.Sums sums) {
        this.pipeline = pipeline;
        this.context = context;
        this.progress = context.progress();
        this.words = words;
        this.sums = sums;
        sumsTopic = pipeline.generation().sumsTopic();
        partitions = pipeline.partitions();
        windows = pipeline.windows();
        windowKey = CountKeys.inWindow(0, new byte[pipeline.words().maxWordBytes()]);
        counter = words.foldingInto(this::count);
        announcedTime = progress.get(Statistic.EVENT_TIME);
    }

    @Override
    public void process(ConsumerRecord<byte[], byte[]> record) {
        byte[] text = words.textOf(record.value());
        if (text == null) {
            return;
        }
        if (windows != null) {
            enterWindow(windows, pipeline.timeOf(record.timestamp(), context.now()));
        }
        sums.open();
        counter.accept(text);
    }

    private void enterWindow(Windows tumbling, long timestamp) {
        long start = tumbling.startOf(timestamp);
        inWindow = !tumbling.isClosed(start, progress.get(Statistic.EVENT_TIME));
        if (!inWindow) {
            progress.increment(Statistic.LATE);
        }
        if (timestamp <= context.now() + CLOCK_SKEW_MILLIS) {
            progress.raise(Statistic.EVENT_TIME, Math.min(timestamp, context.now()));
        }
        CountKeys.moveToWindow(windowKey, start);
    }

    private void count(byte[] utf8, int offset, int length) {
        sums.tally.add(utf8, offset, length, 1);
        if (inWindow) {
            System.arraycopy(utf8, offset, windowKey, CountKeys.WINDOW_PREFIX, length);
            sums.tally.add(windowKey, 0, CountKeys.WINDOW_PREFIX + length, 1);
        }
        if (sums.isFull()) {
            sendSums();
        }
    }

    @Override
    public Runnable beforeCommit() {
        sendSums();
        sums.trim();
        return Step.super.beforeCommit();
    }

    private void sendSums() {
        SumBlock[] blocks = Stream.generate(SumBlock::new).limit(partitions).toArray(SumBlock[]::new);
        sums.tally.drain((key, offset, length, sum) -> {
            int partition = CountKeys.partitionOf(key, offset, length, partitions);
            blocks[partition].add(key, offset, length, sum);
            if (blocks[partition].size() >= BLOCK_BYTES) {
                send(partition, blocks[partition]);
            }
        });
        // Every partition hears of a new event time, so that all keep the same windows.
        boolean timeMoved = progress.get(Statistic.EVENT_TIME) > announcedTime;
        announcedTime = progress.get(Statistic.EVENT_TIME);
        for (int partition = 0; partition < partitions; partition++) {
            if (timeMoved || blocks[partition].size() > 0) {
                send(partition, blocks[partition]);
            }
        }
    }

    private void send(int partition, SumBlock block) {
        byte[] value = block.take(progress.get(Statistic.EVENT_TIME));
        context.send(Sink.SUMS, new ProducerRecord<>(sumsTopic, partition, context.now(), null, value));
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
