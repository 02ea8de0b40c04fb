package dev.sluice.pipelines.store;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.kafka.common.utils.Utils;

/**
 * The keys of a count store and its changelog, which every later release must read. A word's total has the word as
 * its key. Other keys start with a byte that UTF-8 never holds. Values are 8-byte big-endian longs.
 */
public final class CountKeys {
    /** Before the word in a window's key: a mark, and the window's start. */
    public static final int WINDOW_PREFIX = 1 + Long.BYTES;

    private static final byte WINDOW = (byte) 0xff;
    private static final byte OWN = (byte) 0xfe;

    /** The start of the oldest window that is kept. */
    static final byte[] HORIZON = {OWN, 'h'};
    /** The highest totals. It is not in the changelog, from which they follow. */
    static final byte[] TOP_K = {OWN, 'l'};

    /** The changelog offset that the store has reached. Only in the store, and only while all that it holds is committed. */
    static final byte[] CHECKPOINT = {OWN, 'o'};

    private CountKeys() {}

    public static boolean isTotal(byte[] key, int offset) {
        return key[offset] != WINDOW && key[offset] != OWN;
    }

    public static byte[] inWindow(long start, byte[] word) {
        return ByteBuffer.allocate(WINDOW_PREFIX + word.length)
                .put(WINDOW)
                .putLong(start)
                .put(word)
                .array();
    }

    /** Makes a key from {@link #inWindow} belong to another window. */
    public static void moveToWindow(byte[] key, long start) {
        ByteBuffer.wrap(key).putLong(1, start);
    }

    static long windowOf(byte[] key) {
        return ByteBuffer.wrap(key).getLong(1);
    }

    /** A word's total and windows share the partition that Kafka's default partitioner gives the word. */
    public static int partitionOf(byte[] key, int offset, int length, int partitions) {
        int word = isTotal(key, offset) ? offset : offset + WINDOW_PREFIX;
        return Utils.toPositive(Utils.murmur2(Arrays.copyOfRange(key, word, offset + length))) % partitions;
    }
}
