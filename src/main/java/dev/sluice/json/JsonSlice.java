package dev.sluice.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One well-formed JSON value, as it stands in a longer text of valid UTF-8. */
public record JsonSlice(byte[] body, int start, int end) {

    public boolean isNull() {
        return first() == 'n';
    }

    public boolean isString() {
        return first() == '"';
    }

    /** It tells the value's type. */
    public byte first() {
        return body[start];
    }

    /** The JSON, with a string's quotes. */
    public byte[] bytes() {
        return Arrays.copyOfRange(body, start, end);
    }

    /** A string's contents, or any other value's JSON. */
    public String text() {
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

    /** A string's contents. Null if it holds half of a surrogate pair, which UTF-8 cannot spell. */
    public byte @Nullable [] utf8() {
        return hasNoEscapes() ? Arrays.copyOfRange(body, start + 1, end - 1) : Json.utf8(text());
    }

    private boolean hasNoEscapes() {
        return ByteScan.plainTextEnd(body, start + 1) == end - 1;
    }
}
