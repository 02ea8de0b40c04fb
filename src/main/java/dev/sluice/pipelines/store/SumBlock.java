package dev.sluice.pipelines.store;

import dev.sluice.pipelines.words.Tally;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.kafka.common.utils.ByteUtils;
import org.apache.kafka.common.utils.Utils;

/**
 * Many sums in one record, a format that every later release must read: the version byte 1, event time as an 8-byte
 * long, then for each sum its key's length, the key and the sum. Lengths and sums are Kafka's zigzag varints.
 */
public final class SumBlock {
    private static final byte VERSION = 1;
    private static final int HEADER = 1 + Long.BYTES;
    private static final int MOST_VARINT_BYTES = 15;

    private ByteBuffer buffer = ByteBuffer.allocate(256).position(HEADER);

    public void add(byte[] key, int offset, int length, long sum) {
        buffer = Utils.ensureCapacity(buffer, roomFor(length));
        ByteUtils.writeVarint(length, buffer);
        buffer.put(key, offset, length);
        ByteUtils.writeVarlong(sum, buffer);
    }

    private int roomFor(int keyLength) {
        int needed = buffer.position() + keyLength + MOST_VARINT_BYTES;
        return needed <= buffer.capacity() ? needed : needed * 2;
    }

    /** The bytes of the sums so far. */
    public int size() {
        return buffer.position() - HEADER;
    }

    /** The record's value. The block is empty again. */
    public byte[] take(long clock) {
        byte[] value = Arrays.copyOf(buffer.put(0, VERSION).putLong(1, clock).array(), buffer.position());
        buffer.position(HEADER);
        return value;
    }

    /** Visits the sums, and gives the event time. */
    public static long read(byte[] value, Tally.Visitor visitor) {
        ByteBuffer block = ByteBuffer.wrap(value);
        if (block.get() != VERSION) {
            throw new IllegalStateException("Partial sums of version " + value[0] + " need a later release of Sluice");
        }
        long clock = block.getLong();
        while (block.hasRemaining()) {
            int length = ByteUtils.readVarint(block);
            int key = block.position();
            visitor.visit(value, key, length, ByteUtils.readVarlong(block.position(key + length)));
        }
        return clock;
    }
}
