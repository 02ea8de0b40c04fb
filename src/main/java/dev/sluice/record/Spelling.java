package dev.sluice.record;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Arrays;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** A key or value as it stands in a JSON body. Its format is applied last, since its encoding may follow it. */
final class Spelling {
    private final String name;
    private boolean given;
    private boolean base64;
    private byte @Nullable [] body;
    private int start;
    private int end;
    /** Set only for a string with escapes; other strings are their own UTF-8. */
    private @Nullable String unescaped;

    Spelling(String name) {
        this.name = name;
    }

    /** Notes where the parser's current value stands, and moves past it. */
    void take(JsonParser json, byte[] source) throws IOException {
        if (given) {
            throw invalid("is given twice");
        }
        given = true;
        JsonToken token = json.currentToken();
        if (token == JsonToken.VALUE_NULL) {
            return;
        }
        body = source;
        start = (int) json.currentTokenLocation().getByteOffset();
        if (token.isStructStart()) {
            json.skipChildren();
            end = (int) json.currentLocation().getByteOffset();
        } else if (token == JsonToken.VALUE_STRING) {
            takeString(json, source);
        } else {
            end = start + json.getTextLength();
        }
    }

    private void takeString(JsonParser json, byte[] source) throws IOException {
        int at = start + 1;
        while (at < source.length && source[at] != '"' && source[at] != '\\') {
            at++;
        }
        if (at < source.length && source[at] == '"') {
            // The parser checks the string as it skips to the next token, without decoding it.
            end = at + 1;
        } else {
            unescaped = json.getText();
            end = (int) json.currentLocation().getByteOffset();
        }
    }

    void takeEncoding(JsonParser json) throws IOException {
        base64 = "base64".equals(json.getText());
        if (!base64 && json.currentToken() != JsonToken.VALUE_NULL) {
            throw invalid("has an encoding other than base64");
        }
    }

    boolean isGiven() {
        return given;
    }

    byte @Nullable [] bytes(Format requested) {
        if (body == null) {
            return null;
        }
        Format format = base64 ? BasicFormat.BINARY : requested;
        try {
            if (body[start] != '"' || format.keepsQuotes()) {
                return format.fromJson(Arrays.copyOfRange(body, start, end));
            }
            return format.fromText(unescaped == null ? Arrays.copyOfRange(body, start + 1, end - 1) : utf8(unescaped));
        } catch (Misfit misfit) {
            throw invalid(String.valueOf(misfit.getMessage()));
        }
    }

    private static byte[] utf8(String text) {
        try {
            ByteBuffer encoded = UTF_8.newEncoder().encode(CharBuffer.wrap(text.toCharArray()));
            return Utils.toArray(encoded);
        } catch (CharacterCodingException loneSurrogate) {
            throw new Misfit("holds half of a surrogate pair, which UTF-8 cannot store");
        }
    }

    private Problem invalid(String reason) {
        return new Problem(ErrorCode.INVALID_RECORD, "The " + name + " " + reason);
    }
}
