package dev.sluice.read;

import dev.sluice.memory.Budget;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/**
 * How far one page got.
 *
 * @param scanned the records looked at
 * @param remaining the offsets from the cursor to the end of the log
 * @param memory what the sink's contents are charged to
 */
record Scan(Cursor cursor, long scanned, long remaining, Budget.Share memory) {

    boolean end() {
        return remaining == 0;
    }

    void release() {
        memory.shrinkTo(0);
    }

    /** Takes a page's records, on a reader's thread. */
    interface Sink {
        /** The cursor stands just behind the record. */
        void add(ConsumerRecord<byte[], byte[]> record, Cursor cursor);

        /** Retention has removed so many offsets from under the cursor. */
        void missed(long offsets);

        boolean isFull();

        /** The bytes that it holds. */
        long size();

        /** The scan has failed, and starts again. */
        void clear();
    }
}
