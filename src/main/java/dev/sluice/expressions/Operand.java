package dev.sluice.expressions;

import dev.sluice.record.Side;
import java.util.List;
import java.util.stream.Collectors;

/** A part of an expression that is worked out before CEL, which sees a variable in its place. */
sealed interface Operand {

    /** With the digits that were written, which a double would lose. */
    record Decimal(Number value) implements Operand {}

    /** The key or the value, or a field in it. */
    record Field(Side side, List<String> names, Absence absence) implements Operand {
        @Override
        public String toString() {
            return names.stream().map(name -> "." + name).collect(Collectors.joining("", side.toString(), ""));
        }
    }

    /** One of the record's other properties, by the name of its variable. */
    record Property(String name) implements Operand {}
}
