package dev.sluice.pipelines.steps;

import dev.sluice.pipelines.steps.StepContext.Sink;
import dev.sluice.record.BasicFormat;
import dev.sluice.record.Formats;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Headers;

/** Writes a record for each word, with the line's key, headers and timestamp. */
public record LineSplitStep(
        StepContext context, Input input, Words words, Formats formats, Supplier<OutputTopic> target) implements Step {

    /** A longer line is split twice, as its words would take ten times its bytes on the heap. */
    private static final int LONGEST_HELD = 64 << 10;

    @Override
    public void process(ConsumerRecord<byte[], byte[]> record) {
        byte[] text = words.textOf(record);
        if (text == null) {
            return;
        }
        long timestamp = input.timeOf(record);
        // All of a line's words go, or none: the target's format may refuse any of them.
        boolean holds = text.length <= LONGEST_HELD && formats.value() instanceof BasicFormat;
        List<byte[]> values = new ArrayList<>();
        int[] longest = {0};
        words.split(text, (utf8, offset, length) -> {
            byte[] value = valueOf(utf8, offset, length, formats.headersFrom(record.headers()));
            longest[0] = Math.max(longest[0], value.length);
            if (holds) {
                values.add(value);
            }
        });
        if (longest[0] == 0) {
            return;
        }
        OutputTopic topic = target.get();
        topic.check(record.key(), longest[0], record.headers().toArray(), timestamp, context.now());
        BiConsumer<byte[], Headers> send = (value, headers) ->
                context.send(Sink.TARGET, topic.derive(record.partition(), timestamp, record.key(), value, headers));
        if (holds) {
            values.forEach(value -> send.accept(value, record.headers()));
        } else {
            words.splitAgain(text, (utf8, offset, length) -> {
                Headers headers = formats.headersFrom(record.headers());
                send.accept(valueOf(utf8, offset, length, headers), headers);
            });
        }
    }

    private byte[] valueOf(byte[] utf8, int offset, int length, Headers headers) {
        return TextCodec.toStored(Arrays.copyOfRange(utf8, offset, offset + length), formats.value(), headers);
    }
}
