package dev.sluice.pipelines.topology;

import static dev.sluice.record.DeadLetterHeaders.add;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.collect.Iterables;
import dev.sluice.pipelines.definition.Pipeline;
import dev.sluice.problem.ErrorCode;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;

/** Sends a record that a pipeline cannot process to its dead-letter topic, in the transaction that passes over it. */
final class DeadLetters {
    private static final int LONGEST_REASON = 500;

    private DeadLetters() {}

    static void send(
            Task task, Pipeline pipeline, TopicRules topic, ConsumerRecord<byte[], byte[]> record, String reason) {
        Headers origin = new RecordHeaders();
        add(origin, "pipeline", pipeline.name());
        add(origin, "reason", Ascii.truncate(reason, LONGEST_REASON, "..."));
        add(origin, "topic", pipeline.source());
        add(origin, "partition", task.partition());
        add(origin, "offset", record.offset());
        add(origin, "timestamp", record.timestamp());
        Headers all = new RecordHeaders(Iterables.concat(record.headers(), origin));
        byte[] place = (pipeline.source() + "-" + task.partition() + "@" + record.offset()).getBytes(UTF_8);
        byte[] key = record.key() == null && topic.compacted() ? place : record.key();
        if (topic.fits(key, TopicRules.lengthOf(record.value()), all)) {
            task.send(topic.name(), null, task.now(), key, record.value(), all);
        } else {
            add(origin, "omitted", ErrorCode.RECORD_TOO_LARGE.code());
            task.send(topic.name(), null, task.now(), place, new byte[0], origin);
        }
    }
}
