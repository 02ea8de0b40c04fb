package dev.sluice.pipelines.topology;

import dev.sluice.position.Position;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.common.serialization.Deserializer;

/**
 * Consecutive records of a source partition, which Streams takes for one. What it does for each record costs more than
 * most pipelines' work. They ride in place of the headers, the one object that Streams passes on untouched.
 *
 * <p>A bundle without records tells of a move of the consumer, so that the pipelines hear of it in order with the records,
 * and commit it with them.
 */
final class Bundle extends RecordHeaders {
    /** Streams commits only between bundles. */
    static final int BYTES = 256 << 10;

    private static final int RECORD_OVERHEAD = 50;
    private static final byte[] NOT_NULL = {};

    private final List<ConsumerRecord<byte[], byte[]>> records;
    private final Position next;
    private final Jump jump;

    /**
     * What a consumer has done other than read on.
     *
     * @param rewound whether offsets that it had passed now belong to other records
     * @param missed how many offsets were deleted before it came to them, counting from {@code from}
     */
    record Jump(boolean rewound, long from, long missed) {
        static final Jump NONE = new Jump(false, 0, 0);
    }

    Bundle(List<ConsumerRecord<byte[], byte[]>> records, Position next, Jump jump) {
        this.records = records;
        this.next = next;
        this.jump = jump;
    }

    List<ConsumerRecord<byte[], byte[]>> records() {
        return records;
    }

    /** Where the partition goes on after this bundle. */
    Position next() {
        return next;
    }

    Jump jump() {
        return jump;
    }

    /** Gives at least one bundle, of which the last ends at {@code next}. */
    static List<Bundle> pack(List<ConsumerRecord<byte[], byte[]>> records, Position next) {
        List<Bundle> bundles = new ArrayList<>();
        int start = 0;
        long bytes = 0;
        for (int end = 1; end < records.size(); end++) {
            bytes += RECORD_OVERHEAD + records.get(end - 1).serializedValueSize();
            if (bytes >= BYTES) {
                bundles.add(new Bundle(
                        records.subList(start, end), positionOf(records.get(end), next.topicId()), Jump.NONE));
                start = end;
                bytes = 0;
            }
        }
        bundles.add(new Bundle(records.subList(start, records.size()), next, Jump.NONE));
        return bundles;
    }

    static Position positionOf(ConsumerRecord<?, ?> record, Uuid topicId) {
        return new Position(topicId, record.offset(), record.leaderEpoch());
    }

    /** It stands where its first record does, as Streams commits the offset of the next record that it holds. */
    ConsumerRecord<byte[], byte[]> carrier(TopicPartition partition) {

        return new ConsumerRecord<>(
                partition.topic(),
                partition.partition(),
                records.isEmpty() ? next.offset() : records.get(0).offset(),
                ConsumerRecord.NO_TIMESTAMP,
                TimestampType.NO_TIMESTAMP_TYPE,
                ConsumerRecord.NULL_SIZE,
                NOT_NULL.length,
                null,
                NOT_NULL,
                this,
                Optional.empty());
    }

    /** Makes the bundle its carrier's value. */
    static final class Unpacker implements Deserializer<Bundle> {
        @Override
        public Bundle deserialize(String topic, Headers headers, byte[] data) {
            return (Bundle) headers;
        }

        @Override
        public Bundle deserialize(String topic, byte[] data) {
            throw new UnsupportedOperationException("A bundle is in the headers");
        }
    }
}
