package dev.sluice.record;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Longs;
import dev.sluice.json.ByteScan;
import dev.sluice.json.Json;
import java.util.Base64;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** The formats that need no configuration. */
public enum BasicFormat implements Format {
    AUTO {
        @Override
        public Shown show(byte[] stored, Headers headers) {
            if (!ByteScan.isUtf8(stored)) {
                return BINARY.show(stored, headers);
            }
            boolean structured =
                    stored.length > 1 && (stored[0] == '{' || stored[0] == '[') && Json.isExactlyOneValue(stored);
            return new Shown(structured ? Shown.Kind.JSON : Shown.Kind.TEXT, stored);
        }

        @Override
        public byte @Nullable [] structure(byte[] stored, Headers headers) {
            return Json.opensStructure(stored) && ByteScan.isUtf8(stored) ? stored : null;
        }
    },
    STRING {
        @Override
        public byte[] fromJson(byte[] json, Headers headers) {
            throw new Misfit("is not a JSON string, as the string format needs");
        }

        @Override
        public Shown show(byte[] stored, Headers headers) {
            return new Shown(Shown.Kind.TEXT, requireUtf8(stored));
        }
    },
    JSON {
        @Override
        public byte[] fromText(byte[] text, Headers headers) {
            if (!Json.isOneValue(text)) {
                throw new Misfit("is not JSON");
            }
            return text;
        }

        @Override
        public boolean keepsQuotes() {
            return true;
        }

        @Override
        public Shown show(byte[] stored, Headers headers) {
            // Embedded, the text null would come back as a tombstone, and white space around a value would be lost.
            if (Json.isExactlyOneValue(requireUtf8(stored)) && stored[0] != 'n') {
                return new Shown(Shown.Kind.JSON, stored);
            }
            return BINARY.show(fromText(stored, headers), headers);
        }

        @Override
        public byte[] structure(byte[] stored, Headers headers) {
            return requireUtf8(stored);
        }
    },
    LONG {
        @Override
        public byte[] fromText(byte[] text, Headers headers) {
            Long number = Longs.tryParse(new String(text, UTF_8).strip());
            if (number == null) {
                throw new Misfit("is not a whole number that fits 64 bits");
            }
            return Longs.toByteArray(number);
        }

        @Override
        public Shown show(byte[] stored, Headers headers) {
            if (stored.length != Long.BYTES) {
                throw new Misfit("has " + stored.length + " bytes, and a long has 8");
            }
            return new Shown(
                    Shown.Kind.JSON, Long.toString(Longs.fromByteArray(stored)).getBytes(US_ASCII));
        }
    },
    BINARY {
        @Override
        public byte[] fromText(byte[] text, Headers headers) {
            try {
                return Base64.getDecoder().decode(text);
            } catch (IllegalArgumentException malformed) {
                throw new Misfit("is not base64");
            }
        }

        @Override
        public byte[] fromJson(byte[] json, Headers headers) {
            throw new Misfit("is not a base64 string");
        }

        @Override
        public Shown show(byte[] stored, Headers headers) {
            return new Shown(Shown.Kind.BASE64, stored);
        }
    };

    @Override
    public byte[] fromText(byte[] text, Headers headers) {
        return text;
    }

    @Override
    public byte[] fromJson(byte[] json, Headers headers) {
        return fromText(json, headers);
    }

    /** Throws a {@link Misfit} for other bytes. */
    public static byte[] requireUtf8(byte[] stored) {
        if (!ByteScan.isUtf8(stored)) {
            throw new Misfit("is not UTF-8");
        }
        return stored;
    }
}
