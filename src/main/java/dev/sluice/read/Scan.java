package dev.sluice.read;

import org.apache.kafka.clients.consumer.ConsumerRecord;

/**
 * How far one page got.
 *
 * @param missed the offsets that retention had removed from under the cursor
 * @param scanned the records looked at
 * @param remaining the offsets from the cursor to the end of the log
 */
record Scan(Cursor cursor, long missed, long scanned, long remaining) {

    boolean end() {
        return remaining == 0;
    }

    /** Takes a page's records, on a reader's thread. */
    interface Sink {
        /** The cursor stands just behind the record. */
        void add(ConsumerRecord<byte[], byte[]> record, Cursor cursor);

        boolean isFull();
    }
}
