package dev.sluice.pipelines.store;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.kafka.common.utils.Utils;

/**
 * The keys of a row store and its changelog, which every later release must read. A row's total has its key in UTF-8. Other
 * keys start with a byte that UTF-8 never holds.
 */
public final class RowKeys {
    /** Before the row's key in a window's key: a mark, and the window's start. */
    public static final int WINDOW_PREFIX = 1 + Long.BYTES;

    /** Of a row that is no word, in bytes. */
    public static final int LONGEST = 4_096;

    private static final byte WINDOW = (byte) 0xff;
    private static final byte OWN = (byte) 0xfe;

    /** The start of the oldest window that is kept. */
    static final byte[] HORIZON = {OWN, 'h'};

    /** The changelog offset that the store has reached. Only in the store, and only while all that it holds is committed. */
    static final byte[] CHECKPOINT = {OWN, 'o'};

    private RowKeys() {}

    /** The highest totals by the measure that starts at a cell. They are not in the changelog, from which they follow. */
    static byte[] topBy(int cell) {
        return cell == 0 ? new byte[] {OWN, 'l'} : new byte[] {OWN, 'l', (byte) cell};
    }

    public static boolean isTotal(byte[] key) {
        return isTotal(key, 0, key.length);
    }

    private static boolean isTotal(byte[] key, int offset, int length) {
        return length == 0 || (key[offset] != WINDOW && key[offset] != OWN);
    }

    public static byte[] inWindow(long start, byte[] rowKey) {
        return ByteBuffer.allocate(WINDOW_PREFIX + rowKey.length)
                .put(WINDOW)
                .putLong(start)
                .put(rowKey)
                .array();
    }

    /** Makes a key from {@link #inWindow} belong to another window. */
    public static void moveToWindow(byte[] key, long start) {
        ByteBuffer.wrap(key).putLong(1, start);
    }

    static boolean startsWith(byte[] key, byte[] prefix) {
        return key.length >= prefix.length && Arrays.equals(key, 0, prefix.length, prefix, 0, prefix.length);
    }

    public static long windowOf(byte[] key) {
        return ByteBuffer.wrap(key).getLong(1);
    }

    /** A row's total and windows share the partition that Kafka's default partitioner gives its key. */
    public static int partitionOf(byte[] key, int offset, int length, int partitions) {
        int start = isTotal(key, offset, length) ? offset : offset + WINDOW_PREFIX;
        return Utils.toPositive(Utils.murmur2(Arrays.copyOfRange(key, start, offset + length))) % partitions;
    }
}
