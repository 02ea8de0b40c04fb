package dev.sluice.record;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.apache.kafka.common.header.Headers;

/** The headers that say where a dead letter came from. Pipelines and the listener share a topic, and so these names. */
public final class DeadLetterHeaders {
    private DeadLetterHeaders() {}

    public static void add(Headers headers, String name, Object value) {
        headers.add("sluice.dead-letter." + name, value.toString().getBytes(UTF_8));
    }
}
