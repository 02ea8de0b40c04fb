package dev.sluice.pipelines.steps;

import dev.sluice.pipelines.steps.StepContext.Sink;
import dev.sluice.record.Formats;
import dev.sluice.record.Misfit;
import java.util.function.Supplier;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;

/** Writes words' totals to the target. One that the target cannot take is a dead letter, and still counts in queries. */
record TotalWriter(StepContext context, Formats formats, Supplier<OutputTopic> target, DeadLetters deadLetters) {
    private static final Header[] NO_HEADERS = {};

    void write(byte[] word, long total) {
        OutputTopic topic = target.get();
        long now = context.now();
        try {
            byte[] key = TextCodec.toStored(word, formats.key());
            byte[] value = TextCodec.toStored(total, formats.value());
            topic.check(key, value.length, NO_HEADERS, now, now);
            context.send(Sink.TARGET, new ProducerRecord<>(topic.name(), null, now, key, value));
        } catch (Misfit misfit) {
            deadLetters.sendTotal(word, total, "The word or its total " + misfit.getMessage());
        }
    }
}
