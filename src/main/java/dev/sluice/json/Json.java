package dev.sluice.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.StreamReadConstraints;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** JSON that is stored in records. Numbers are never converted, so they may have any length. */
public final class Json {
    /** With the three levels of a page, within what common parsers read, and what a write takes by default. */
    static final int MAX_EMBEDDED_DEPTH = 897;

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

    /** Null for text with half of a surrogate pair, which JSON can spell and UTF-8 cannot. */
    public static byte @Nullable [] utf8(String text) {
        try {
            return Utils.toArray(UTF_8.newEncoder().encode(CharBuffer.wrap(text.toCharArray())));
        } catch (CharacterCodingException loneSurrogate) {
            return null;
        }
    }

    /** Whether an object or array starts, after any white space. */
    public static boolean opensStructure(byte[] utf8) {
        byte first = JsonSyntax.at(utf8, JsonSyntax.space(utf8, 0));
        return first == '{' || first == '[';
    }

    public static boolean isOneValue(byte[] utf8) {
        int end = JsonSyntax.value(utf8, JsonSyntax.space(utf8, 0), MAX_EMBEDDED_DEPTH);
        return end >= 0 && JsonSyntax.space(utf8, end) == utf8.length;
    }

    /** One value, with no white space around it. */
    public static boolean isExactlyOneValue(byte[] utf8) {
        return JsonSyntax.value(utf8, 0, MAX_EMBEDDED_DEPTH) == utf8.length;
    }
}
