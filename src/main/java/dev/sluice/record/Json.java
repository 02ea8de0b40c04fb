package dev.sluice.record;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.StreamReadConstraints;

/** JSON that is stored in records. Numbers are never converted, so they may have any length. */
public final class Json {
    /** With the three levels of a page, within what common parsers read, and what a write takes by default. */
    private static final int MAX_EMBEDDED_DEPTH = 897;

    /** For the parts of a record that need decoding. */
    public static final JsonFactory FACTORY = new JsonFactoryBuilder()
            // Users' field names would fill a shared symbol table.
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
            .disable(JsonFactory.Feature.CHARSET_DETECTION)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNumberLength(Integer.MAX_VALUE)
                    .maxNameLength(Integer.MAX_VALUE)
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .build();

    private Json() {}

    static boolean isOneValue(byte[] utf8) {
        int end = JsonSyntax.value(utf8, JsonSyntax.space(utf8, 0), MAX_EMBEDDED_DEPTH);
        return end >= 0 && JsonSyntax.space(utf8, end) == utf8.length;
    }

    /** One value, with no white space around it. */
    static boolean isExactlyOneValue(byte[] utf8) {
        return JsonSyntax.value(utf8, 0, MAX_EMBEDDED_DEPTH) == utf8.length;
    }
}
