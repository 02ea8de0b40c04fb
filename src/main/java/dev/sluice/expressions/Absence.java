package dev.sluice.expressions;

import dev.cel.common.values.NullValue;
import dev.cel.runtime.CelUnknownSet;
import org.jspecify.annotations.Nullable;

/**
 * What a missing or null field is, by where it stands in an expression. CEL's unknowns pass through operators just as SQL's
 * nulls do, and cost no exception.
 */
enum Absence {
    /** In a calculation, both are unknown. */
    UNKNOWN,
    /** As a result, or a member of one, null stays null. */
    NULL_KEPT,
    /** On the way to what is compared with null, both are null. */
    NULL,
    /** So are they in that comparison itself, for which any other value need not be decoded. */
    NULL_TEST;

    /** The value of a field, which is Java's null where it is missing. */
    Object apply(@Nullable Object field, CelUnknownSet unknown) {
        if (field == null) {
            return this == NULL || this == NULL_TEST ? NullValue.NULL_VALUE : unknown;
        }
        return this == UNKNOWN && field instanceof NullValue ? unknown : field;
    }

    /** The name of the function that looks up a field or an element so. */
    String lookup() {
        return "@lookup_" + name();
    }
}
