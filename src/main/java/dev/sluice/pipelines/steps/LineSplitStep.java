package dev.sluice.pipelines.steps;

import dev.sluice.pipelines.definition.Pipeline;
import dev.sluice.pipelines.steps.StepContext.Sink;
import dev.sluice.record.Format;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Writes a record for each word, with the line's key, headers and timestamp. */
record LineSplitStep(Pipeline pipeline, StepContext context, Words words, Format format, Supplier<OutputTopic> target)
        implements Step {
    /** A longer line is split twice, as its words would take ten times its bytes on the heap. */
    private static final int LONGEST_HELD = 64 << 10;

    @Override
    public void process(ConsumerRecord<byte[], byte[]> record) {
        byte[] text = words.textOf(record.value());
        if (text == null) {
            return;
        }
        // All of a line's words go, or none: the target's format may refuse any of them.
        boolean holds = text.length <= LONGEST_HELD;
        List<byte[]> values = new ArrayList<>();
        int[] longest = {0};
        words.split(text, (utf8, offset, length) -> {
            byte[] value = valueOf(utf8, offset, length);
            longest[0] = Math.max(longest[0], value.length);
            if (holds) {
                values.add(value);
            }
        });
        if (longest[0] == 0) {
            return;
        }
        OutputTopic topic = target.get();
        long timestamp = pipeline.timeOf(record.timestamp(), context.now());
        topic.check(record.key(), longest[0], record.headers().toArray(), timestamp, context.now());
        Consumer<byte[]> send = value -> context.send(Sink.TARGET, topic.derive(record, timestamp, value));
        if (holds) {
            values.forEach(send);
        } else {
            words.splitAgain(text, (utf8, offset, length) -> send.accept(valueOf(utf8, offset, length)));
        }
    }

    private byte[] valueOf(byte[] utf8, int offset, int length) {
        return TextCodec.toStored(Arrays.copyOfRange(utf8, offset, offset + length), format);
    }
}
