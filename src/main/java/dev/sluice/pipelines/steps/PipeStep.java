package dev.sluice.pipelines.steps;

import dev.sluice.pipelines.definition.Pipeline;
import dev.sluice.pipelines.steps.StepContext.Sink;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Copies records byte for byte. */
record PipeStep(Pipeline pipeline, StepContext context, Supplier<OutputTopic> target) implements Step {
    @Override
    public void process(ConsumerRecord<byte[], byte[]> record) {
        long now = context.now();
        long timestamp = pipeline.timeOf(record.timestamp(), now);
        OutputTopic topic = target.get();
        topic.check(
                record.key(),
                OutputTopic.lengthOf(record.value()),
                record.headers().toArray(),
                timestamp,
                now);
        context.send(Sink.TARGET, topic.derive(record, timestamp, record.value()));
    }
}
