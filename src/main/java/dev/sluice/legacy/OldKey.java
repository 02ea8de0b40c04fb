package dev.sluice.legacy;

import com.google.common.base.Ascii;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A property of Kafka 0.8, and what became of it.
 *
 * @param replacement today's key, if there is one
 * @param convert gives today's value, or null for a value that has no equivalent
 * @param advice what else its user should know, as whole sentences, or nothing
 */
record OldKey(String name, @Nullable String replacement, Conversion convert, String advice) {

    interface Conversion {
        @Nullable
        String apply(String value);
    }

    static OldKey renamed(String name, String replacement, String advice) {
        return new OldKey(name, replacement, value -> value, advice);
    }

    /** Other values than those listed stay as they are. */
    static OldKey respelt(String name, String replacement, Map<String, String> values, String advice) {
        return new OldKey(name, replacement, value -> values.getOrDefault(Ascii.toLowerCase(value), value), advice);
    }

    static OldKey gone(String name, String advice) {
        return new OldKey(name, null, value -> null, advice);
    }

    String fate() {
        if (name.equals(replacement)) {
            return advice;
        }
        return ((replacement == null ? "It has no equivalent. " : "Today it is " + replacement + ". ") + advice)
                .strip();
    }
}
