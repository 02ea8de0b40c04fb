package dev.sluice.record;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import java.io.IOException;

/** Streaming JSON over bytes, for records. Numbers are never converted, so they may have any length. */
public final class Json {
    /** Within what the JSON parsers of common clients can read back. */
    public static final int MAX_DEPTH = 900;

    public static final JsonFactory FACTORY = new JsonFactoryBuilder()
            // Users' field names would fill a shared symbol table.
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
            .disable(JsonFactory.Feature.CHARSET_DETECTION)
            .rootValueSeparator("")
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(MAX_DEPTH)
                    .maxNumberLength(Integer.MAX_VALUE)
                    .maxNameLength(Integer.MAX_VALUE)
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .build();

    /** A record's value stands three levels deep in a page or a batch. */
    private static final int MAX_VALUE_DEPTH = MAX_DEPTH - 3;

    private Json() {}

    static boolean isOneValue(byte[] utf8) {
        try (JsonParser parser = FACTORY.createParser(utf8)) {
            int depth = 0;
            do {
                JsonToken token = parser.nextToken();
                if (token == null) {
                    return false;
                }
                depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
            } while (depth > 0 && depth <= MAX_VALUE_DEPTH);
            return depth == 0 && parser.nextToken() == null;
        } catch (IOException malformed) {
            return false;
        }
    }

    /** One value, with no white space around it. */
    static boolean isExactlyOneValue(byte[] utf8) {
        return utf8.length > 0 && utf8[0] > ' ' && utf8[utf8.length - 1] > ' ' && isOneValue(utf8);
    }
}
