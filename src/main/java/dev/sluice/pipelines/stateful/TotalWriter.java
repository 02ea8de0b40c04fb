package dev.sluice.pipelines.stateful;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.sluice.internals.RecordHeaderFactory;
import dev.sluice.pipelines.definition.Pipeline;
import dev.sluice.pipelines.steps.DeadLetters;
import dev.sluice.pipelines.steps.OutputTopic;
import dev.sluice.pipelines.steps.StepContext;
import dev.sluice.pipelines.steps.StepContext.Sink;
import dev.sluice.pipelines.steps.TextCodec;
import dev.sluice.record.Formats;
import dev.sluice.record.Misfit;
import java.math.BigDecimal;
import java.util.function.Supplier;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * Writes totals to the target: a word's count as a number, and any other row as JSON. One that the target cannot take is a dead
 * letter, and still counts in queries.
 */
public record TotalWriter(
        Pipeline pipeline,
        StepContext context,
        Formats formats,
        Supplier<OutputTopic> target,
        DeadLetters deadLetters) {

    void write(byte[] rowKey, @Nullable BigDecimal[] row) {
        OutputTopic topic = target.get();
        long now = context.now();
        Headers headers = RecordHeaderFactory.headers();
        boolean word = pipeline.hasWords();
        try {
            byte[] key = TextCodec.toStored(rowKey, formats.key(), headers);
            byte[] value = word
                    ? TextCodec.toStored(requireNonNull(row[0]).longValue(), formats.value(), headers)
                    : TextCodec.jsonToStored(pipeline.measures().toJson(row), formats.value(), headers);
            topic.check(key, value.length, headers.toArray(), now, now);
            context.send(Sink.TARGET, new ProducerRecord<>(topic.name(), null, now, key, value, headers));
        } catch (Misfit misfit) {
            deadLetters.sendTotal(
                    rowKey,
                    word
                            ? String.valueOf(row[0]).getBytes(UTF_8)
                            : pipeline.measures().toJson(row),
                    (word ? "The word" : "The row's key") + " or its total " + misfit.getMessage());
        }
    }
}
