package dev.sluice.pipelines.topology;

import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Copies records byte for byte. */
record PipeStep(Task task, Supplier<OutputTopic> target) implements Step {
    @Override
    public void process(ConsumerRecord<byte[], byte[]> record, long timestamp) {
        OutputTopic topic = target.get();
        topic.check(
                record.key(),
                OutputTopic.lengthOf(record.value()),
                record.headers().toArray(),
                timestamp,
                task.now());
        Integer partition = topic.partitionFor(record.key(), task.partition());
        task.send(topic.name(), partition, timestamp, record.key(), record.value(), record.headers());
    }
}
