package dev.sluice.internals;

import java.util.logging.Logger;

/**
 * The error that Kafka's consumer logs when a deserializer throws. A log level would hide it for every consumer, so it is
 * told by its text and by the internal class that logs it.
 */
public final class DeserializerErrorLog {
    private static final String CATEGORY = "org.apache.kafka.clients.consumer.internals.CompletedFetch";

    private DeserializerErrorLog() {}

    /** Drops it for the deserializers that are nested in this class. */
    public static void hideFor(Class<?> owner) {
        String named = "Deserializer=" + owner.getName() + "$";
        Logger.getLogger(CATEGORY)
                .setFilter(line -> !String.valueOf(line.getMessage()).contains(named));
    }
}
