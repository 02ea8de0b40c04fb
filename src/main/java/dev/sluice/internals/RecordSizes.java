package dev.sluice.internals;

import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.record.internal.DefaultRecordBatch;
import org.apache.kafka.common.utils.ByteUtils;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** A record's size as a producer reckons it. The producer tells only by refusing one, when others have been sent. */
public final class RecordSizes {
    /** A batch's header, and the most that a record's length, attributes, timestamp and offset take. */
    private static final int OVERHEAD = DefaultRecordBatch.RECORD_BATCH_OVERHEAD + 21;

    private RecordSizes() {}

    /** The most bytes of a batch that holds only this record, uncompressed. */
    public static long of(byte @Nullable [] key, int valueLength, Header[] headers) {
        long size = OVERHEAD + field(key) + field(valueLength) + ByteUtils.sizeOfVarint(headers.length);
        for (Header header : headers) {
            size += field(Utils.utf8Length(header.key())) + field(header.value());
        }
        return size;
    }

    private static long field(byte @Nullable [] bytes) {
        return field(bytes == null ? 0 : bytes.length);
    }

    private static long field(int length) {
        return (long) ByteUtils.sizeOfVarint(length) + length;
    }
}
