package dev.sluice.pipelines.aggregation;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import org.apache.kafka.common.utils.ByteUtils;
import org.jspecify.annotations.Nullable;

/**
 * One number that a row keeps, and how two of them become one. The order makes no difference, so they can be merged before
 * and after the shuffle. Null is a cell that no record has given a number yet.
 */
enum Cell {
    COUNT,
    SUM,
    MIN,
    MAX;

    /** Of equal numbers, the one with more digits is kept. */
    @Nullable
    BigDecimal merge(@Nullable BigDecimal one, @Nullable BigDecimal other) {
        if (one == null || other == null) {
            return one == null ? other : one;
        }
        if (this == COUNT || this == SUM) {
            return one.add(other);
        }
        int order = this == MAX ? one.compareTo(other) : other.compareTo(one);
        return order > 0 || (order == 0 && one.scale() >= other.scale()) ? one : other;
    }

    /**
     * A format that every later release must read. A count is 8 bytes in a store, and a varint in a block. Any other cell
     * starts with a varint: 0 for null, and else its scale plus one, negative if the digits follow as a length and bytes
     * and not as a varint.
     */
    void write(@Nullable BigDecimal number, ByteBuffer out, boolean inBlock) {
        if (this == COUNT) {
            long count = number == null ? 0 : number.longValue();
            if (inBlock) {
                ByteUtils.writeVarlong(count, out);
            } else {
                out.putLong(count);
            }
        } else if (number == null) {
            ByteUtils.writeVarint(0, out);
        } else if (isShort(number)) {
            ByteUtils.writeVarint(number.scale() + 1, out);
            ByteUtils.writeVarlong(digitsOf(number), out);
        } else {
            byte[] digits = number.unscaledValue().toByteArray();
            ByteUtils.writeVarint(-number.scale() - 1, out);
            ByteUtils.writeVarint(digits.length, out);
            out.put(digits);
        }
    }

    @Nullable
    BigDecimal read(ByteBuffer in, boolean inBlock) {
        if (this == COUNT) {
            return BigDecimal.valueOf(inBlock ? ByteUtils.readVarlong(in) : in.getLong());
        }
        int mark = ByteUtils.readVarint(in);
        if (mark >= 0) {
            return mark == 0 ? null : BigDecimal.valueOf(ByteUtils.readVarlong(in), mark - 1);
        }
        byte[] digits = new byte[ByteUtils.readVarint(in)];
        in.get(digits);
        return new BigDecimal(new BigInteger(digits), -mark - 1);
    }

    /** That {@link #write} may need. */
    static int mostBytes(@Nullable BigDecimal number) {
        return 16 + (number == null ? 0 : number.precision() / 2);
    }

    /** Whether its digits fit 56 bits. */
    static boolean isShort(BigDecimal number) {
        return number.precision() <= 16;
    }

    static long digitsOf(BigDecimal shortNumber) {
        return shortNumber.scaleByPowerOfTen(shortNumber.scale()).longValue();
    }
}
