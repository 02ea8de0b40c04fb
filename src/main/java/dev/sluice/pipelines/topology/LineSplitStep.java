package dev.sluice.pipelines.topology;

import dev.sluice.record.Format;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Writes a record for each word, with the line's key, headers and timestamp. */
record LineSplitStep(Task task, Words words, Format format, Supplier<OutputTopic> target) implements Step {
    @Override
    public void process(ConsumerRecord<byte[], byte[]> record, long timestamp) {
        byte[] text = words.textOf(record.value());
        if (text == null) {
            return;
        }
        // All of a line's words go, or none: the target's format may refuse any of them.
        List<byte[]> values = new ArrayList<>();
        words.split(
                text,
                (utf8, offset, length) ->
                        values.add(Texts.toStored(Arrays.copyOfRange(utf8, offset, offset + length), format)));
        int longest = 0;
        for (byte[] value : values) {
            longest = Math.max(longest, value.length);
        }
        if (longest == 0) {
            return;
        }
        OutputTopic topic = target.get();
        topic.check(record.key(), longest, record.headers().toArray(), timestamp, task.now());
        Integer partition = topic.partitionFor(record.key(), task.partition());
        for (byte[] value : values) {
            task.send(topic.name(), partition, timestamp, record.key(), value, record.headers());
        }
    }
}
