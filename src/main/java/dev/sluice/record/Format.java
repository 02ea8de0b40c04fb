package dev.sluice.record;

import java.util.Base64;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * How the keys or values of one topic are spelt over HTTP, and what expressions see of them. Null never reaches a format.
 * Implementations are thread-safe.
 *
 * <p>Each method gets the record's headers, to which those that write may add. A {@link Misfit} means that the data is bad,
 * and always will be. A temporary {@link dev.sluice.problem.Problem} means that the format cannot tell just now, so the
 * record must be tried again.
 */
public interface Format {

    /** The bytes to store for valid UTF-8 text: a line, a query parameter, or the contents of a JSON string. */
    byte[] fromText(byte[] text, Headers headers);

    /** The bytes to store for one well-formed JSON value, given exactly as it was sent. */
    byte[] fromJson(byte[] json, Headers headers);

    /** Whether a JSON string goes to {@link #fromJson}, with its quotes, and not to {@link #fromText}. */
    default boolean keepsQuotes() {
        return false;
    }

    /** Whether {@link #show} may wait for anything, or meet an outage. */
    default boolean mayBlock() {
        return false;
    }

    /** How to show stored bytes. Posting the result back in this format stores the same bytes. */
    Shown show(byte[] stored, Headers headers);

    /**
     * The structured value, as UTF-8 that the caller checks for JSON while it looks into it. Where that fails, or this is
     * null, the value is the text that {@link #show} gives.
     */
    default byte @Nullable [] structure(byte[] stored, Headers headers) {
        Shown shown = show(stored, headers);
        return shown.kind() == Shown.Kind.JSON ? shown.bytes() : null;
    }

    /** Stored bytes, ready to be written as a JSON value. */
    record Shown(Kind kind, byte[] bytes) {
        public enum Kind {
            /** Well-formed JSON, to embed as it is. */
            JSON,
            /** Valid UTF-8, to write as a string. */
            TEXT,
            /** Anything, to write as base64 and mark as such. */
            BASE64
        }

        /** In UTF-8: the JSON, the text, or the base64. */
        public byte[] text() {
            return kind == Kind.BASE64 ? Base64.getEncoder().encode(bytes) : bytes;
        }
    }
}
