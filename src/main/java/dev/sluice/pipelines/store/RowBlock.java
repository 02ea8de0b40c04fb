package dev.sluice.pipelines.store;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.kafka.common.utils.ByteUtils;
import org.apache.kafka.common.utils.Utils;

/**
 * Many rows in one record, a format that every later release must read: the version byte 1, event time as an 8-byte long,
 * then for each row its key's length as Kafka's zigzag varint, the key, and what the pipeline's type makes of the row.
 */
public final class RowBlock {
    private static final byte VERSION = 1;
    private static final int HEADER = 1 + Long.BYTES;
    private static final int MOST_VARINT_BYTES = 5;

    private ByteBuffer buffer = ByteBuffer.allocate(256).position(HEADER);

    /** Takes a key, lent for the length of the call, and reads its row from the block. */
    @FunctionalInterface
    public interface Visitor {
        void visit(byte[] bytes, int offset, int length, ByteBuffer block);
    }

    /** Adds a key, and gives the place where its row of at most so many bytes is to be written. */
    public ByteBuffer add(byte[] key, int offset, int length, int rowBytes) {
        int needed = buffer.position() + MOST_VARINT_BYTES + length + rowBytes;
        buffer = Utils.ensureCapacity(buffer, needed <= buffer.capacity() ? needed : needed + buffer.capacity());
        ByteUtils.writeVarint(length, buffer);
        return buffer.put(key, offset, length);
    }

    /** The bytes of the rows so far. */
    public int size() {
        return buffer.position() - HEADER;
    }

    /** The record's value. */
    public byte[] toBytes(long eventTime) {
        return Arrays.copyOf(buffer.put(0, VERSION).putLong(1, eventTime).array(), buffer.position());
    }

    /** Visits the rows, and gives the event time. */
    public static long read(byte[] value, Visitor visitor) {
        ByteBuffer block = ByteBuffer.wrap(value);
        if (block.get() != VERSION) {
            throw new IllegalStateException("Partial sums of version " + value[0] + " need a later release of Sluice");
        }
        long eventTime = block.getLong();
        while (block.hasRemaining()) {
            int length = ByteUtils.readVarint(block);
            int key = block.position();
            visitor.visit(value, key, length, block.position(key + length));
        }
        return eventTime;
    }
}
