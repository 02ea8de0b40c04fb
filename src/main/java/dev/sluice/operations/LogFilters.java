package dev.sluice.operations;

import dev.sluice.cluster.BoundedConsumer;
import dev.sluice.cluster.InternalNames;
import dev.sluice.cluster.OwnChannels;
import dev.sluice.internals.DeserializerErrorLog;
import io.quarkus.runtime.StartupEvent;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.regex.Pattern;
import org.eclipse.microprofile.config.Config;

/** Keeps the log quiet about Sluice's own clients. A level would silence a developer's clients with them. */
@Singleton
class LogFilters {
    /** What a client id has around its channel's name. */
    private static final Pattern AROUND_CHANNEL = Pattern.compile("^(kafka-producer|sluice)-|(?<=listener)-\\d+$");

    /** Runs before any client is made. */
    void install(@Observes @Priority(0) StartupEvent event, InternalNames names, Config config) {
        String group =
                config.getOptionalValue("sluice.listener.group", String.class).orElse(names.listenerGroup());
        // It ends a poll by refusing a record.
        DeserializerErrorLog.hideFor(BoundedConsumer.class);
        Logger.getLogger("io.smallrye.reactive.messaging.kafka").setFilter(line -> !announcesOwnChannel(line, group));
    }

    /** The connector names topics that Sluice's channels never use. */
    private static boolean announcesOwnChannel(LogRecord line, String listenerGroup) {
        Object[] parameters = line.getParameters();
        return line.getLevel().intValue() == Level.INFO.intValue()
                && parameters != null
                && parameters.length > 0
                && (listenerGroup.equals(parameters[0])
                        || OwnChannels.contains(AROUND_CHANNEL
                                .matcher(String.valueOf(parameters[0]))
                                .replaceAll("")));
    }
}
