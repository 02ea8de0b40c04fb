package dev.sluice.produce;

import dev.sluice.cluster.KafkaProblems;
import dev.sluice.cluster.TopicInfo;
import dev.sluice.cluster.TopicRules;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import dev.sluice.produce.intercept.InterceptorChain;
import dev.sluice.produce.partition.Placement;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/**
 * Makes one request's records ready for a topic: intercepted, placed, and checked for whatever the broker would refuse.
 *
 * @param maxRequestBytes the producer's own limit
 */
record Destination(
        TopicInfo topic,
        TopicRules rules,
        WriteOptions options,
        Placement placement,
        InterceptorChain interceptors,
        int maxRequestBytes) {

    /** A record that names another topic comes from a page of that topic. */
    ProducerRecord<byte[], byte[]> prepare(ProducerRecord<byte[], byte[]> given) {
        options.trace().addTo(given.headers());
        ProducerRecord<byte[], byte[]> record =
                interceptors.onSend(given.topic().equals(topic.name()) ? given : moved(given, partitionOfCopy(given)));
        check(record);
        if (record.partition() != null) {
            topic.requirePartition(record.partition());
            return record;
        }
        Integer requested = options.partition();
        return moved(record, requested != null ? requested : placement.partitionOf(record, options.formats(), topic));
    }

    /** Keys are placed anew. Records without one stay together, and so in order. */
    private @Nullable Integer partitionOfCopy(ProducerRecord<byte[], byte[]> copy) {
        return copy.key() != null || copy.partition() == null || options.partition() != null
                ? null
                : Integer.valueOf(copy.partition() % topic.partitions());
    }

    private ProducerRecord<byte[], byte[]> moved(ProducerRecord<byte[], byte[]> record, @Nullable Integer partition) {
        return new ProducerRecord<>(
                topic.name(), partition, record.timestamp(), record.key(), record.value(), record.headers());
    }

    static long sizeOf(ProducerRecord<byte[], byte[]> record) {
        return TopicRules.sizeOf(
                record.key(),
                record.value() == null ? 0 : record.value().length,
                record.headers().toArray());
    }

    private void check(ProducerRecord<byte[], byte[]> record) {
        long size = sizeOf(record);
        Long timestamp = record.timestamp();
        TopicRules.Refusal refusal = timestamp == null
                ? rules.refusal(record.key() != null, size, ConsumerRecord.NO_TIMESTAMP, 0)
                : rules.refusal(record.key() != null, size, timestamp, System.currentTimeMillis());
        if (refusal != null) {
            throw new Problem(
                    refusal.code(),
                    "The record cannot go to " + KafkaProblems.topic(topic.name()) + ": " + refusal.reason());
        }
        if (size > maxRequestBytes) {
            throw new Problem(
                    ErrorCode.RECORD_TOO_LARGE,
                    "The record takes " + size + " bytes, and the producer allows " + maxRequestBytes
                            + " (max.request.size)");
        }
    }
}
