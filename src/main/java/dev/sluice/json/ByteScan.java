package dev.sluice.json;

import com.google.common.base.Utf8;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Searches UTF-8 eight bytes at a time. Subtracting from each byte of a long sets the top bit of those that were too
 * small, and a borrow can spoil only the bytes behind the first of them.
 */
public final class ByteScan {
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long ONES = 0x0101_0101_0101_0101L;
    private static final long TOP_BITS = ONES << 7;

    private ByteScan() {}

    public static boolean isUtf8(byte[] bytes) {
        int at = 0;
        while (at <= bytes.length - Long.BYTES && (eightAt(bytes, at) & TOP_BITS) == 0) {
            at += Long.BYTES;
        }
        return Utf8.isWellFormed(bytes, at, bytes.length - at);
    }

    /** The index of the next line feed or carriage return, or else the length. */
    public static int lineEnd(byte[] utf8, int from) {
        return find(utf8, from, '\n', '\r', 0);
    }

    /** The index of the first NUL, or else the length. */
    public static int firstNul(byte[] utf8) {
        return find(utf8, 0, 0, 0, 0);
    }

    /** The index of the next quote, backslash or control character, or else the length. */
    static int plainTextEnd(byte[] utf8, int from) {
        return find(utf8, from, '"', '\\', ' ');
    }

    /** The next ASCII byte that is one of the two, or below the bound. */
    private static int find(byte[] utf8, int from, int one, int other, int bound) {
        int at = from;
        for (; at <= utf8.length - Long.BYTES; at += Long.BYTES) {
            long eight = eightAt(utf8, at);
            long tooSmall =
                    ((eight ^ (one * ONES)) - ONES) | ((eight ^ (other * ONES)) - ONES) | (eight - bound * ONES);
            long found = tooSmall & ~eight & TOP_BITS;
            if (found != 0) {
                return at + (Long.numberOfTrailingZeros(found) >>> 3);
            }
        }
        while (at < utf8.length && utf8[at] != one && utf8[at] != other && (utf8[at] & 0xFF) >= bound) {
            at++;
        }
        return at;
    }

    private static long eightAt(byte[] bytes, int at) {
        return (long) LONGS.get(bytes, at);
    }
}
