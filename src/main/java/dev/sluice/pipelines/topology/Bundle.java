package dev.sluice.pipelines.topology;

import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.serialization.Deserializer;

/**
 * Consecutive records of a source partition, which Streams takes for one. What it does for each record costs more than
 * most pipelines' work. They ride in place of the headers, the one object that Streams passes on untouched.
 */
final class Bundle extends RecordHeaders {
    /** Streams commits only between bundles. */
    static final int BYTES = 256 << 10;

    private static final int RECORD_OVERHEAD = 50;
    private static final byte[] NOT_NULL = {};

    private final List<ConsumerRecord<byte[], byte[]>> records;

    private Bundle(List<ConsumerRecord<byte[], byte[]>> records) {
        this.records = records;
    }

    List<ConsumerRecord<byte[], byte[]>> records() {
        return records;
    }

    /** The records of other topics stay as they are. */
    static ConsumerRecords<byte[], byte[]> pack(ConsumerRecords<byte[], byte[]> polled, Set<String> sources) {
        return new ConsumerRecords<>(
                Maps.toMap(
                        polled.partitions(),
                        partition -> sources.contains(partition.topic())
                                ? pack(polled.records(partition))
                                : polled.records(partition)),
                polled.nextOffsets());
    }

    private static List<ConsumerRecord<byte[], byte[]>> pack(List<ConsumerRecord<byte[], byte[]>> records) {
        List<ConsumerRecord<byte[], byte[]>> carriers = new ArrayList<>();
        int start = 0;
        long bytes = 0;
        for (int end = 1; end <= records.size(); end++) {
            bytes += RECORD_OVERHEAD + records.get(end - 1).serializedValueSize();
            if (bytes >= BYTES || end == records.size()) {
                carriers.add(new Bundle(records.subList(start, end)).carrier());
                start = end;
                bytes = 0;
            }
        }
        return carriers;
    }

    /** It stands where its first record does, as Streams commits the offset of the next record that it holds. */
    private ConsumerRecord<byte[], byte[]> carrier() {
        ConsumerRecord<byte[], byte[]> first = records.get(0);
        return new ConsumerRecord<>(
                first.topic(),
                first.partition(),
                first.offset(),
                first.timestamp(),
                first.timestampType(),
                ConsumerRecord.NULL_SIZE,
                NOT_NULL.length,
                null,
                NOT_NULL,
                this,
                first.leaderEpoch());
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
