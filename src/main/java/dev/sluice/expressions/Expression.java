package dev.sluice.expressions;

import dev.cel.common.types.CelKind;
import dev.sluice.problem.Problem;
import org.jspecify.annotations.Nullable;

/** A CEL expression over a record, compiled. A {@link Scope} evaluates it. Immutable, and equal to one with the same text. */
public final class Expression {
    private final String name;
    private final String text;
    private final Compiler.Compiled compiled;

    private Expression(String name, String text) {
        this.name = name;
        this.text = text.strip();
        try {
            compiled = Compiler.compile(text);
        } catch (Problem wrong) {
            throw wrong.at(name + " does not compile");
        }
    }

    /** Throws a problem if it does not compile. The name is the one by which its user knows it, such as {@code groupBy}. */
    public static Expression of(String name, String text) {
        return new Expression(name, text);
    }

    /** Also refuses one that can give neither true nor false. */
    public static Expression condition(String name, String text) {
        Expression condition = of(name, text);
        if (condition.compiled.result() != CelKind.BOOL && condition.compiled.result() != CelKind.DYN) {
            throw Problem.invalidRequest(name + " must give true or false, as value.total > 100 does");
        }
        return condition;
    }

    public String text() {
        return text;
    }

    /** Whether it may take much longer than reading the record does. */
    public boolean mayBeSlow() {
        return compiled.costs().loopsOrSearches();
    }

    Compiler.Compiled compiled() {
        return compiled;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Expression expression && name.equals(expression.name) && text.equals(expression.text);
    }

    @Override
    public int hashCode() {
        return text.hashCode();
    }

    /** For sentences. */
    @Override
    public String toString() {
        return name + " " + Problem.quote(text);
    }
}
