package dev.sluice.pipelines.stateful;

import dev.sluice.pipelines.definition.Generation;
import dev.sluice.pipelines.definition.Pipeline;
import dev.sluice.pipelines.steps.Input;
import dev.sluice.pipelines.steps.OutputTopic;
import dev.sluice.pipelines.steps.OutputTopics;
import dev.sluice.pipelines.steps.Step;
import dev.sluice.pipelines.steps.StepContext;
import dev.sluice.pipelines.steps.TextCodec;
import dev.sluice.pipelines.store.TableRow;
import dev.sluice.record.Format;
import dev.sluice.record.Formats;
import java.util.List;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;

/** The first half of a table. It sends each record to the partition that owns its key, wherever its writer has put it. */
public final class TableStep implements Step {
    /** The lengths in a block, and its own header. */
    private static final int FRAME_BYTES = 32;

    private static final Header[] NO_HEADERS = {};

    private final StepContext context;
    private final Input input;
    private final Formats formats;
    private final Shuffle shuffle;
    private final List<Supplier<OutputTopic>> topics;

    public TableStep(Pipeline pipeline, StepContext context, Input input, Formats formats, OutputTopics outputs) {
        this.context = context;
        this.input = input;
        this.formats = formats;
        shuffle = new Shuffle(pipeline, context);
        Generation generation = pipeline.generation();
        topics = List.of(outputs.follow(generation.sumsTopic()), outputs.follow(generation.changelogTopic()));
    }

    @Override
    public void process(ConsumerRecord<byte[], byte[]> record) {
        byte[] key = Shuffle.checkKey(TextCodec.keyOf(record, formats.key()));
        Format.Shown value = record.value() == null ? null : formats.value().show(record.value(), record.headers());
        byte[] row = new TableRow(input.timeOf(record), record.partition(), value).toStored();
        for (Supplier<OutputTopic> topic : topics) {
            topic.get().check(key, row.length + FRAME_BYTES, NO_HEADERS, context.now(), context.now());
        }
        shuffle.add(
                key,
                0,
                key.length,
                Integer.BYTES + row.length,
                block -> block.putInt(row.length).put(row));
    }

    @Override
    public Runnable beforeCommit() {
        shuffle.flush();
        return Step.super.beforeCommit();
    }
}
