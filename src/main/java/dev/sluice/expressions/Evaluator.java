package dev.sluice.expressions;

import com.ethlo.time.ITU;
import com.google.common.base.Throwables;
import dev.cel.common.values.NullValue;
import dev.cel.runtime.CelEvaluationException;
import dev.cel.runtime.CelUnknownSet;
import dev.sluice.json.JsonSlice;
import dev.sluice.record.Misfit;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An expression's result for the record at which its {@link Scope} stands, as one kind of thing or another. Methods throw a
 * {@link Misfit} that names the expression, and says why it cannot take the record.
 */
public final class Evaluator {
    private static final long LATEST_MILLIS =
            Instant.parse("9999-12-31T23:59:59.999Z").toEpochMilli();

    private final Expression expression;
    private final Compiler.Compiled compiled;
    private final Variables variables;
    private final Meter meter;
    private @Nullable CelUnknownSet lastUnknown;

    /** Of an expression that takes nothing from the record, such as a mask. */
    private byte @Nullable [] constantJson;

    Evaluator(Expression expression, Scope scope) {
        this.expression = expression;
        compiled = expression.compiled();
        variables = new Variables(compiled.operands(), scope);
        meter = new Meter(compiled.costs(), scope);
    }

    /** Null if a field is missing or null, which is not true. */
    public @Nullable Boolean condition() {
        return expect(Boolean.class, "true or false");
    }

    /** Null if a field is missing or null. */
    public @Nullable BigDecimal number() {
        Number number = expect(Number.class, "a number");
        return number == null ? null : Numbers.decimal(number);
    }

    /** False if a field is missing or null. */
    public boolean isPresent() {
        try {
            JsonSlice slice = slice();
            return (slice != null && !slice.isNull()) || !isAbsent(evaluate());
        } catch (Misfit misfit) {
            throw named(misfit);
        }
    }

    /** In UTF-8: the text of a scalar, or the JSON of a list. */
    public byte[] text() {
        try {
            JsonSlice slice = slice();
            if (slice != null && slice.isString()) {
                return Values.requireText(slice.utf8());
            }
            Object result = require(evaluate());
            if (result instanceof Map) {
                throw Misfit.ofRecord("it gives an object, and not text, a number, a boolean or a list");
            }
            return Values.toText(result);
        } catch (Misfit misfit) {
            throw named(misfit);
        }
    }

    /** A field that stands alone is copied as it is. */
    public byte[] json() {
        if (constantJson != null) {
            return constantJson;
        }
        try {
            JsonSlice slice = slice();
            if (slice != null) {
                return slice.bytes();
            }
            Object result = evaluate();
            byte[] json = Values.toJson(result instanceof NullValue ? result : require(result));
            constantJson = compiled.operands().isEmpty() ? json : null;
            return json;
        } catch (Misfit misfit) {
            throw named(misfit);
        }
    }

    /** In epoch milliseconds. */
    public long time() {
        try {
            BigDecimal millis = millisOf(require(evaluate()));
            if (millis.signum() < 0 || millis.compareTo(BigDecimal.valueOf(LATEST_MILLIS)) > 0) {
                throw Misfit.ofRecord("it gives a time before 1970 or after 9999");
            }
            return millis.longValue();
        } catch (Misfit misfit) {
            throw named(misfit);
        }
    }

    /** A sentence, after a result that was null. */
    public String whatIsMissing() {
        return expression + ": " + missing();
    }

    private static BigDecimal millisOf(Object time) {
        if (time instanceof Number millis) {
            return Numbers.decimal(millis);
        }
        try {
            Instant instant =
                    time instanceof String text ? ITU.parseDateTime(text).toInstant() : (Instant) time;
            return BigDecimal.valueOf(instant.toEpochMilli());
        } catch (DateTimeException | ClassCastException other) {
            throw Misfit.ofRecord("it gives " + Values.kindOf(time)
                    + ", which is neither epoch milliseconds nor a time with its zone, such as 2027-01-31T09:30:00Z");
        }
    }

    private <T> @Nullable T expect(Class<T> type, String kind) {
        try {
            Object result = evaluate();
            if (isAbsent(result)) {
                return null;
            }
            if (!type.isInstance(result)) {
                throw Misfit.ofRecord("it gives " + Values.kindOf(result) + ", and not " + kind);
            }
            return type.cast(result);
        } catch (Misfit misfit) {
            throw named(misfit);
        }
    }

    private Object require(Object result) {
        if (isAbsent(result)) {
            throw Misfit.ofRecord(missing());
        }
        return result;
    }

    private boolean isAbsent(Object result) {
        if (result instanceof CelUnknownSet || result instanceof NullValue) {
            lastUnknown = result instanceof CelUnknownSet unknown ? unknown : null;
            return true;
        }
        return false;
    }

    private String missing() {
        return lastUnknown == null ? "it gives null" : variables.causeOf(lastUnknown) + " is missing or null";
    }

    private @Nullable JsonSlice slice() {
        return compiled.shortcut() == Shortcut.OPERAND ? variables.first().slice() : null;
    }

    private Object evaluate() {
        Object quick = compiled.shortcut() == null
                ? null
                : compiled.shortcut().apply(variables.first().resolve());
        if (quick != null) {
            return quick;
        }
        try {
            return compiled.program().trace(variables, meter);
        } catch (CelEvaluationException failure) {
            throw causeOf(failure);
        } catch (Abort abort) {
            throw abort.failure();
        } finally {
            variables.forget();
        }
    }

    /** CEL wraps what an operator or a format throws. */
    private static Misfit causeOf(CelEvaluationException failure) {
        for (Throwable cause : Throwables.getCausalChain(failure)) {
            if (cause instanceof Misfit misfit) {
                return misfit;
            }
        }
        return Misfit.ofRecord(String.valueOf(failure.getMessage())
                .replaceFirst("^evaluation error[^ ]*( at <input>:\\d+:)? ", "")
                .replaceFirst("\\. Overload candidates.*", ""));
    }

    private Misfit named(Misfit misfit) {
        return Misfit.ofRecord(expression + ": " + misfit.getMessage());
    }
}
