package dev.sluice.pipelines.topology;

import static dev.sluice.record.DeadLetterHeaders.add;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.collect.Iterables;
import dev.sluice.cluster.TopicRules;
import dev.sluice.pipelines.definition.Pipeline;
import dev.sluice.pipelines.topology.Progress.Figure;
import dev.sluice.problem.ErrorCode;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.jspecify.annotations.Nullable;

/** Sends what a pipeline cannot process to its dead-letter topic, in the transaction that passes over it. */
record DeadLetters(Pipeline pipeline, PipelineTopics topics, Task task, Progress progress) {
    private static final int LONGEST_REASON = 500;

    void sendRecord(ConsumerRecord<byte[], byte[]> record, String reason) {
        Headers origin = headersFor(reason);
        add(origin, "topic", pipeline.source());
        add(origin, "partition", task.partition());
        add(origin, "offset", record.offset());
        add(origin, "timestamp", record.timestamp());
        String place = pipeline.source() + "-" + task.partition() + "@" + record.offset();
        send(place, record.key(), record.value(), record.headers(), origin);
    }

    /** A total comes from many records, so its letter names none. */
    void sendTotal(byte[] word, long total, String reason) {
        send(pipeline.name(), word, Long.toString(total).getBytes(UTF_8), List.of(), headersFor(reason));
    }

    private Headers headersFor(String reason) {
        Headers headers = new RecordHeaders();
        add(headers, "pipeline", pipeline.name());
        add(headers, "reason", Ascii.truncate(reason, LONGEST_REASON, "..."));
        return headers;
    }

    private void send(
            String spareKey,
            byte @Nullable [] givenKey,
            byte @Nullable [] value,
            Iterable<Header> own,
            Headers origin) {
        progress.increment(Figure.DEAD_LETTERS);
        OutputTopic topic = topics.output(pipeline.deadLetterTopic());
        Headers all = new RecordHeaders(Iterables.concat(own, origin));
        byte[] key = givenKey == null && topic.rules().compacted() ? spareKey.getBytes(UTF_8) : givenKey;
        if (topic.rules().fits(TopicRules.sizeOf(key, OutputTopic.lengthOf(value), all.toArray()))) {
            task.send(topic.name(), null, task.now(), key, value, all);
        } else {
            add(origin, "omitted", ErrorCode.RECORD_TOO_LARGE.code());
            task.send(topic.name(), null, task.now(), spareKey.getBytes(UTF_8), new byte[0], origin);
        }
    }
}
