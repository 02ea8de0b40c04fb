package dev.sluice.record;

/**
 * How a key or a value is spelt over HTTP. Null never reaches a format. Implementations are thread-safe, and throw
 * {@link Misfit} for what they cannot take.
 */
public interface Format {

    /** The bytes to store for valid UTF-8 text: a line, a query parameter, or the contents of a JSON string. */
    byte[] fromText(byte[] text);

    /** The bytes to store for one well-formed JSON value, given exactly as it was sent. */
    byte[] fromJson(byte[] json);

    /** Whether a JSON string goes to {@link #fromJson}, with its quotes, and not to {@link #fromText}. */
    default boolean keepsQuotes() {
        return false;
    }

    /** Whether {@link #show} runs a user's deserializer, which may wait for anything. */
    default boolean mayBlock() {
        return false;
    }

    /** How to show stored bytes. Posting the result back in this format stores the same bytes. */
    Shown show(byte[] stored);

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
    }
}
