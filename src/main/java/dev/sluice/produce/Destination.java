package dev.sluice.produce;

import dev.sluice.cluster.KafkaProblems;
import dev.sluice.cluster.TopicInfo;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import dev.sluice.produce.intercept.InterceptorChain;
import dev.sluice.produce.partition.Placement;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.record.internal.AbstractRecords;
import org.apache.kafka.common.record.internal.CompressionType;
import org.apache.kafka.common.record.internal.RecordBatch;

/**
 * Makes one request's records ready for a topic: intercepted, placed, and checked for whatever the broker would refuse.
 *
 * @param maxRequestBytes the producer's own limit
 */
record Destination(
        TopicInfo topic,
        WriteOptions options,
        Placement placement,
        InterceptorChain interceptors,
        int maxRequestBytes) {

    ProducerRecord<byte[], byte[]> prepare(ProducerRecord<byte[], byte[]> given) {
        options.trace().addTo(given.headers());
        ProducerRecord<byte[], byte[]> record = interceptors.onSend(given);
        if (record.key() == null && topic.compacted()) {
            throw new Problem(
                    ErrorCode.INVALID_RECORD,
                    "The record has no key, which the compacted " + KafkaProblems.topic(topic.name()) + " needs");
        }
        Header[] headers = record.headers().toArray();
        checkSize(AbstractRecords.estimateSizeInBytesUpperBound(
                RecordBatch.CURRENT_MAGIC_VALUE, CompressionType.NONE, record.key(), record.value(), headers));
        if (record.partition() != null) {
            topic.requirePartition(record.partition());
            return record;
        }
        Integer requested = options.partition();
        int partition = requested != null ? requested : placement.partitionOf(record, options.formats(), topic);
        return new ProducerRecord<>(
                topic.name(),
                partition,
                record.timestamp(),
                record.key(),
                record.value(),
                headers.length == 0 ? null : record.headers());
    }

    private void checkSize(int size) {
        if (size > topic.maxMessageBytes()) {
            throw tooLarge(
                    size,
                    KafkaProblems.topic(topic.name()) + " allows " + topic.maxMessageBytes() + " (max.message.bytes)");
        }
        if (size > maxRequestBytes) {
            throw tooLarge(size, "the producer allows " + maxRequestBytes + " (max.request.size)");
        }
    }

    private static Problem tooLarge(int size, String limit) {
        return new Problem(ErrorCode.RECORD_TOO_LARGE, "The record takes " + size + " bytes, and " + limit);
    }
}
