package dev.sluice.pipelines.topology;

import dev.sluice.pipelines.definition.Pipeline;
import dev.sluice.pipelines.definition.Windows;
import dev.sluice.pipelines.store.CountKeys;
import dev.sluice.pipelines.store.SumBlock;
import dev.sluice.pipelines.topology.Progress.Figure;
import dev.sluice.pipelines.words.Tally;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/**
 * The first half of word count. It sums a source partition's words in memory, and sends the sums in blocks to the
 * partitions that own the words: before each commit, and whenever they outgrow their share of the heap.
 */
final class PartialSumStep implements Step {
    private static final int BLOCK_BYTES = 48 << 10;
    /** A timestamp further ahead of the wall clock does not move event time. */
    private static final long CLOCK_SKEW_MILLIS = 60_000;

    private final Task task;
    private final Progress progress;
    private final Words words;
    private final SumBudget budget;
    private final String shuffleTopic;
    private final int partitions;
    private final @Nullable Windows windows;
    private final Tally sums = new Tally();
    private final Consumer<byte[]> counter;
    private final byte[] windowKey;
    private boolean inWindow;
    private long announcedTime;

    PartialSumStep(
            Pipeline pipeline, String shuffleTopic, Task task, Progress progress, Words words, SumBudget budget) {
        this.task = task;
        this.progress = progress;
        this.words = words;
        this.budget = budget;
        this.shuffleTopic = shuffleTopic;
        partitions = pipeline.partitions();
        windows = pipeline.windows();
        windowKey = CountKeys.inWindow(0, new byte[pipeline.words().maxWordBytes()]);
        counter = words.foldingInto(this::count);
        announcedTime = progress.get(Figure.EVENT_TIME);
        budget.join();
    }

    @Override
    public void process(ConsumerRecord<byte[], byte[]> record, long timestamp) {
        byte[] text = words.textOf(record.value());
        if (text == null) {
            return;
        }
        if (windows != null) {
            enterWindow(windows, timestamp);
        }
        counter.accept(text);
    }

    private void enterWindow(Windows tumbling, long timestamp) {
        long start = tumbling.startOf(timestamp);
        inWindow = !tumbling.isClosed(start, progress.get(Figure.EVENT_TIME));
        if (!inWindow) {
            progress.increment(Figure.LATE);
        }
        if (timestamp <= task.now() + CLOCK_SKEW_MILLIS) {
            progress.raise(Figure.EVENT_TIME, Math.min(timestamp, task.now()));
        }
        CountKeys.moveToWindow(windowKey, start);
    }

    private void count(byte[] utf8, int offset, int length) {
        sums.add(utf8, offset, length, 1);
        if (inWindow) {
            System.arraycopy(utf8, offset, windowKey, CountKeys.WINDOW_PREFIX, length);
            sums.add(windowKey, 0, CountKeys.WINDOW_PREFIX + length, 1);
        }
        if (budget.isExceededBy(sums)) {
            sendSums();
        }
    }

    @Override
    public void beforeCommit() {
        sendSums();
        budget.trim(sums);
    }

    private void sendSums() {
        SumBlock[] blocks = Stream.generate(SumBlock::new).limit(partitions).toArray(SumBlock[]::new);
        sums.drain((key, offset, length, sum) -> {
            int partition = CountKeys.partitionOf(key, offset, length, partitions);
            blocks[partition].add(key, offset, length, sum);
            if (blocks[partition].size() >= BLOCK_BYTES) {
                send(partition, blocks[partition]);
            }
        });
        // Every partition hears of a new event time, so that all keep the same windows.
        boolean timeMoved = progress.get(Figure.EVENT_TIME) > announcedTime;
        announcedTime = progress.get(Figure.EVENT_TIME);
        for (int partition = 0; partition < partitions; partition++) {
            if (timeMoved || blocks[partition].size() > 0) {
                send(partition, blocks[partition]);
            }
        }
    }

    private void send(int partition, SumBlock block) {
        task.send(shuffleTopic, partition, task.now(), null, block.take(progress.get(Figure.EVENT_TIME)), null);
    }

    @Override
    public void close() {
        budget.leave();
    }
}
