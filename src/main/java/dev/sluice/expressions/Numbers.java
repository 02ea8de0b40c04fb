package dev.sluice.expressions;

import dev.sluice.problem.Problem;
import dev.sluice.record.Misfit;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.function.BinaryOperator;

/**
 * Exact arithmetic. A whole number is a {@code Long}, or a {@code BigInteger} where it does not fit one; any other is a
 * {@code BigDecimal}. Only a quotient is ever rounded.
 */
final class Numbers {
    /** On either side of the point. Past any double, and short of what would make an addition slow. */
    private static final int MOST_DIGITS = 400;

    private static final int DIGITS_OF_ANY_LONG = 18;

    private Numbers() {}

    /** Throws a {@link Misfit}, like all that follow. */
    static Number parse(String text) {
        if (text.length() > 3 * MOST_DIGITS) {
            throw outOfRange();
        }
        try {
            if (text.indexOf('.') < 0 && text.indexOf('e') < 0 && text.indexOf('E') < 0) {
                return text.length() <= DIGITS_OF_ANY_LONG
                        ? (Number) Long.parseLong(text)
                        : whole(new BigDecimal(text));
            }
            return bounded(new BigDecimal(text));
        } catch (NumberFormatException malformed) {
            throw Misfit.ofRecord(Problem.quote(text) + " is no number, or out of range");
        }
    }

    static BigDecimal decimal(Number number) {
        if (number instanceof BigDecimal decimal) {
            return decimal;
        }
        return number instanceof Long whole ? BigDecimal.valueOf(whole) : new BigDecimal(number.toString());
    }

    /** Cuts off any fraction. */
    static Number whole(BigDecimal number) {
        BigInteger whole = bounded(number).toBigInteger();
        return whole.bitLength() < Long.SIZE ? (Number) whole.longValue() : whole;
    }

    static String text(Number number) {
        return number instanceof BigDecimal decimal ? decimal.toPlainString() : number.toString();
    }

    static int compare(Number one, Number other) {
        return one instanceof Long first && other instanceof Long second
                ? first.compareTo(second)
                : decimal(one).compareTo(decimal(other));
    }

    /** Whole numbers give a whole one. */
    static Number apply(BinaryOperator<BigDecimal> operator, Number one, Number other) {
        BigDecimal result;
        try {
            result = operator.apply(decimal(one), decimal(other));
        } catch (ArithmeticException byZero) {
            throw Misfit.ofRecord("it divides by zero");
        }
        return isWhole(one) && isWhole(other) ? whole(result) : bounded(result);
    }

    /** As in CEL and SQL, whole numbers divide without the fraction. */
    static Number divide(Number one, Number other) {
        return apply(
                isWhole(one) && isWhole(other)
                        ? (dividend, divisor) -> dividend.divide(divisor, 0, RoundingMode.DOWN)
                        : (dividend, divisor) -> dividend.divide(divisor, MathContext.DECIMAL128),
                one,
                other);
    }

    static boolean isWhole(Number number) {
        return !(number instanceof BigDecimal);
    }

    private static BigDecimal bounded(BigDecimal number) {
        if (number.scale() > MOST_DIGITS || number.precision() - (long) number.scale() > MOST_DIGITS) {
            throw outOfRange();
        }
        return number.scale() < 0 ? number.setScale(0, RoundingMode.UNNECESSARY) : number;
    }

    private static Misfit outOfRange() {
        return Misfit.ofRecord("a number has more than " + MOST_DIGITS + " digits before or after its point");
    }
}
