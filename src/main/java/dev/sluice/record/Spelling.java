package dev.sluice.record;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Arrays;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** One well-formed JSON value, as it stands in a body. */
record Spelling(byte[] body, int start, int end) {

    boolean isNull() {
        return body[start] == 'n';
    }

    boolean isString() {
        return body[start] == '"';
    }

    /** A string's contents, or any other value's JSON. */
    String text() {
        if (!isString()) {
            return new String(body, start, end - start, UTF_8);
        }
        if (hasNoEscapes()) {
            return new String(body, start + 1, end - start - 2, UTF_8);
        }
        try (JsonParser parser = Json.FACTORY.createParser(body, start, end - start)) {
            return parser.nextTextValue();
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
    }

    /** The bytes to store. */
    byte @Nullable [] in(Format format) {
        if (isNull()) {
            return null;
        }
        if (!isString() || format.keepsQuotes()) {
            return format.fromJson(Arrays.copyOfRange(body, start, end));
        }
        return format.fromText(hasNoEscapes() ? Arrays.copyOfRange(body, start + 1, end - 1) : utf8(text()));
    }

    private boolean hasNoEscapes() {
        return ByteScan.plainTextEnd(body, start + 1) == end - 1;
    }

    private static byte[] utf8(String text) {
        try {
            return Utils.toArray(UTF_8.newEncoder().encode(CharBuffer.wrap(text.toCharArray())));
        } catch (CharacterCodingException loneSurrogate) {
            throw new Misfit("holds half of a surrogate pair, which UTF-8 cannot store");
        }
    }
}
