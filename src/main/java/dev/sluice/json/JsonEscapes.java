package dev.sluice.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;
import java.util.Optional;

/** JSON as it reads: each escape is replaced by its character, and all else stays as it is. */
public final class JsonEscapes {
    private static final String ESCAPED = "\"\\/bfnrt";
    private static final String MEANT = "\"\\/\b\f\n\r\t";

    private JsonEscapes() {}

    /** Empty for bytes that are not one JSON value, in which a backslash is just that. */
    public static Optional<String> resolve(byte[] utf8) {
        if (!ByteScan.isUtf8(utf8) || !Json.isOneValue(utf8)) {
            return Optional.empty();
        }
        String json = new String(utf8, UTF_8);
        StringBuilder text = new StringBuilder(json.length());
        int start = 0;
        for (int at; (at = json.indexOf('\\', start)) >= 0; ) {
            text.append(json, start, at);
            char kind = json.charAt(at + 1);
            start = at + (kind == 'u' ? 6 : 2);
            text.append(
                    kind == 'u'
                            ? (char) HexFormat.fromHexDigits(json, at + 2, start)
                            : MEANT.charAt(ESCAPED.indexOf(kind)));
        }
        return Optional.of(text.append(json, start, json.length()).toString());
    }
}
