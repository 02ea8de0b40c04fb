package dev.sluice.pipelines.stateful;

import dev.sluice.pipelines.definition.Pipeline;
import dev.sluice.pipelines.steps.Progress.Statistic;
import dev.sluice.pipelines.steps.StepContext;
import dev.sluice.pipelines.steps.StepContext.Sink;
import dev.sluice.pipelines.store.RowBlock;
import dev.sluice.pipelines.store.RowKeys;
import dev.sluice.record.Misfit;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/** Sends rows in blocks to the partitions that own their keys. Those of one key stay in order. */
final class Shuffle {
    private static final int BLOCK_BYTES = 48 << 10;

    /** Of all blocks together, where there are many partitions. */
    private static final int MOST_HELD = 1 << 20;

    private final StepContext context;
    private final String topic;
    private final @Nullable RowBlock[] blocks;
    private final int blockBytes;
    private long announcedTime;

    Shuffle(Pipeline pipeline, StepContext context) {
        this.context = context;
        topic = pipeline.generation().sumsTopic();
        blocks = new RowBlock[pipeline.partitions()];
        blockBytes = Math.min(BLOCK_BYTES, MOST_HELD / blocks.length);
        announcedTime = eventTime();
    }

    /** The writer puts a row of at most so many bytes behind its key. */
    void add(byte[] key, int offset, int length, int rowBytes, Consumer<ByteBuffer> writer) {
        int partition = RowKeys.partitionOf(key, offset, length, blocks.length);
        // A large row goes alone, so that it fits wherever its record did.
        if (rowBytes > blockBytes && blocks[partition] != null) {
            send(partition);
        }
        RowBlock block = blockFor(partition);
        writer.accept(block.add(key, offset, length, rowBytes));
        if (block.size() >= blockBytes) {
            send(partition);
        }
    }

    /** Every partition hears of a new event time, so that all keep the same windows. */
    void flush() {
        boolean timeMoved = eventTime() > announcedTime;
        announcedTime = eventTime();
        for (int partition = 0; partition < blocks.length; partition++) {
            if (timeMoved || blocks[partition] != null) {
                send(partition);
            }
        }
    }

    private RowBlock blockFor(int partition) {
        RowBlock block = blocks[partition];
        if (block == null) {
            block = new RowBlock();
            blocks[partition] = block;
        }
        return block;
    }

    private void send(int partition) {
        byte[] value = blockFor(partition).toBytes(eventTime());
        blocks[partition] = null;
        context.send(Sink.SUMS, new ProducerRecord<>(topic, partition, context.now(), null, value));
    }

    private long eventTime() {
        return context.progress().get(Statistic.EVENT_TIME);
    }

    /** Throws a {@link Misfit} for a key that no row may have. */
    static byte[] checkKey(byte[] key) {
        if (key.length > RowKeys.LONGEST) {
            throw Misfit.ofRecord("The row's key has " + key.length + " bytes, and the limit is " + RowKeys.LONGEST);
        }
        return key;
    }
}
