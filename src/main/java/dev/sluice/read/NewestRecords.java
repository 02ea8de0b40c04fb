package dev.sluice.read;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Keeps the records of a scan that have the latest timestamps. */
final class NewestRecords implements Scan.Sink {
    private static final long MOST_BYTES = 2 << 20;
    private static final Comparator<ConsumerRecord<byte[], byte[]>> BY_AGE =
            Comparator.<ConsumerRecord<byte[], byte[]>>comparingLong(ConsumerRecord::timestamp)
                    .thenComparingLong(ConsumerRecord::offset)
                    .thenComparingInt(ConsumerRecord::partition);

    private final int most;
    private final PriorityQueue<ConsumerRecord<byte[], byte[]>> kept = new PriorityQueue<>(BY_AGE);
    private long bytes;

    NewestRecords(int most) {
        this.most = most;
    }

    List<ConsumerRecord<byte[], byte[]>> oldestFirst() {
        return kept.stream().sorted(BY_AGE).toList();
    }

    @Override
    public void add(ConsumerRecord<byte[], byte[]> record, Cursor cursor) {
        kept.add(record);
        bytes += sizeOf(record);
        while (kept.size() > most || (bytes > MOST_BYTES && kept.size() > 1)) {
            bytes -= sizeOf(kept.remove());
        }
    }

    private static long sizeOf(ConsumerRecord<byte[], byte[]> record) {
        return Math.max(0, record.serializedKeySize())
                + Math.max(0, record.serializedValueSize())
                + Arrays.stream(record.headers().toArray())
                        .mapToLong(header -> header.value() == null ? 0 : header.value().length)
                        .sum();
    }

    @Override
    public void missed(long offsets) {}

    @Override
    public boolean isFull() {
        return false;
    }

    @Override
    public long size() {
        return bytes;
    }

    @Override
    public void clear() {
        kept.clear();
        bytes = 0;
    }
}
