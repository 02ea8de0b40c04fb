package dev.sluice.record;

import dev.sluice.internals.RecordHeaderFactory;
import org.apache.kafka.common.header.Headers;

/** The formats of a topic's keys and values, for one request. */
public record Formats(Format key, Format value) {
    public static final Formats AUTO = new Formats(BasicFormat.AUTO, BasicFormat.AUTO);

    /** Those to write a record with that has these. A serializer gets a copy, as it may add to them. */
    public Headers headersFrom(Headers given) {
        return key instanceof BasicFormat && value instanceof BasicFormat
                ? given
                : RecordHeaderFactory.headers(given.toArray());
    }

    public Format of(Side side) {
        return side == Side.KEY ? key : value;
    }
}
