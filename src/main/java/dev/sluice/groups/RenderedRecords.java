package dev.sluice.groups;

import dev.sluice.json.JsonBuffer;
import dev.sluice.record.PageWriter;
import java.util.List;
import java.util.function.BiConsumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Consecutive records as JSON in one array, each followed by a comma, so that any stretch of them is part of a page. */
final class RenderedRecords {
    private final byte[] json;
    private final int[] starts;
    private final long[] offsets;

    /** The records before this one have been dropped. */
    private final int first;

    private RenderedRecords(byte[] json, int[] starts, long[] offsets, int first) {
        this.json = json;
        this.starts = starts;
        this.offsets = offsets;
        this.first = first;
    }

    static RenderedRecords of(
            List<ConsumerRecord<byte[], byte[]>> records,
            BiConsumer<ConsumerRecord<byte[], byte[]>, JsonBuffer> writer,
            JsonBuffer scratch) {
        int[] starts = new int[records.size() + 1];
        long[] offsets = new long[records.size()];
        for (int index = 0; index < offsets.length; index++) {
            ConsumerRecord<byte[], byte[]> record = records.get(index);
            writer.accept(record, scratch);
            starts[index + 1] = scratch.raw(',').size();
            offsets[index] = record.offset();
        }
        return new RenderedRecords(scratch.take(), starts, offsets, 0);
    }

    int size() {
        return offsets.length - first;
    }

    boolean isEmpty() {
        return size() == 0;
    }

    long offset(int index) {
        return offsets[first + index];
    }

    /** Of the first so many records. */
    int bytes(int count) {
        return starts[first + count] - starts[first];
    }

    /** How many of the first records fit both limits. */
    int fitting(int limit, long maxBytes) {
        int count = Math.min(limit, size());
        while (count > 0 && bytes(count) > maxBytes) {
            count--;
        }
        return count;
    }

    /** Adds the first so many records, at least one. */
    void addTo(PageWriter page, int count) {
        page.add(json, starts[first], starts[first + count] - 1);
    }

    RenderedRecords without(int count) {
        return new RenderedRecords(json, starts, offsets, first + count);
    }
}
