package dev.sluice.listener;

import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;

/** Cuts a poll into the batches that a target gets, in order. A record larger than a batch goes alone. */
record Batches(int mostRecords, long mostBytes) {
    /** About what the names and numbers around a record or a header take in JSON. */
    private static final int RECORD_OVERHEAD = 100;

    private static final int HEADER_OVERHEAD = 24;

    List<List<ConsumerRecord<byte[], byte[]>>> cut(List<ConsumerRecord<byte[], byte[]>> records) {
        List<List<ConsumerRecord<byte[], byte[]>>> batches = new ArrayList<>();
        int start = 0;
        long bytes = 0;
        for (int next = 0; next < records.size(); next++) {
            long size = sizeOf(records.get(next));
            if (next > start && (next - start == mostRecords || bytes + size > mostBytes)) {
                batches.add(records.subList(start, next));
                start = next;
                bytes = 0;
            }
            bytes += size;
        }
        batches.add(records.subList(start, records.size()));
        return batches;
    }

    static long sizeOf(Header header) {
        byte[] value = header.value();
        return (long) HEADER_OVERHEAD + header.key().length() + (value == null ? 0 : value.length);
    }

    static long sizeOf(ConsumerRecord<byte[], byte[]> record) {
        long size = (long) RECORD_OVERHEAD
                + record.topic().length()
                + Math.max(0, record.serializedKeySize())
                + Math.max(0, record.serializedValueSize());
        for (Header header : record.headers().toArray()) {
            size += sizeOf(header);
        }
        return size;
    }
}
