package dev.sluice.internals;

import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.jspecify.annotations.Nullable;

/**
 * Makes headers before there is a record. Kafka publishes only the interfaces, and a class of our own would not equal the
 * headers that an interceptor makes.
 */
public final class RecordHeaderFactory {
    private RecordHeaderFactory() {}

    public static Header header(String key, byte @Nullable [] value) {
        return new RecordHeader(key, value);
    }

    /** They may be changed, also where they come from a record that was sent. */
    public static Headers headers(Header... initial) {
        return new RecordHeaders(initial);
    }
}
