package dev.sluice.pipelines.steps;

import static dev.sluice.record.DeadLetterHeaders.add;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.collect.Iterables;
import dev.sluice.cluster.TopicRules;
import dev.sluice.internals.RecordHeaderFactory;
import dev.sluice.pipelines.definition.Pipeline;
import dev.sluice.pipelines.steps.Progress.Statistic;
import dev.sluice.pipelines.steps.StepContext.Sink;
import dev.sluice.problem.ErrorCode;
import java.util.List;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** Sends what a pipeline cannot process to its dead-letter topic, in the transaction that passes over it. */
public record DeadLetters(Pipeline pipeline, StepContext context, Supplier<OutputTopic> destination) {
    private static final int LONGEST_REASON = 500;

    public void sendRecord(ConsumerRecord<byte[], byte[]> record, String reason) {
        Headers origin = headersFor(reason);
        add(origin, "topic", record.topic());
        add(origin, "partition", record.partition());
        add(origin, "offset", record.offset());
        add(origin, "timestamp", record.timestamp());
        String place = record.topic() + "-" + record.partition() + "@" + record.offset();
        send(place, record.key(), record.value(), record.headers(), origin);
    }

    /** A total comes from many records, so its letter names none. */
    public void sendTotal(byte[] key, byte[] total, String reason) {
        send(pipeline.name(), key, total, List.of(), headersFor(reason));
    }

    private Headers headersFor(String reason) {
        Headers headers = RecordHeaderFactory.headers();
        add(headers, "pipeline", pipeline.name());
        add(headers, "reason", Ascii.truncate(reason, LONGEST_REASON, "..."));
        add(headers, "generation", pipeline.generation().number());
        return headers;
    }

    private void send(
            String spareKey,
            byte @Nullable [] givenKey,
            byte @Nullable [] value,
            Iterable<Header> own,
            Headers origin) {
        context.progress().increment(Statistic.DEAD_LETTERS);
        OutputTopic topic = destination.get();
        Headers all = RecordHeaderFactory.headers(Iterables.toArray(Iterables.concat(own, origin), Header.class));
        byte[] key = givenKey == null && topic.rules().compacted() ? spareKey.getBytes(UTF_8) : givenKey;
        if (topic.rules().fits(TopicRules.sizeOf(key, OutputTopic.lengthOf(value), all.toArray()))) {
            context.send(Sink.DEAD_LETTERS, new ProducerRecord<>(topic.name(), null, context.now(), key, value, all));
        } else {
            add(origin, "omitted", ErrorCode.RECORD_TOO_LARGE.code());
            context.send(
                    Sink.DEAD_LETTERS,
                    new ProducerRecord<>(
                            topic.name(), null, context.now(), spareKey.getBytes(UTF_8), new byte[0], origin));
        }
    }
}
