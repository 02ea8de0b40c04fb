package dev.sluice.operations;

import dev.sluice.cluster.BoundedConsumer;
import dev.sluice.internals.DeserializerErrorLog;
import io.quarkus.runtime.StartupEvent;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;

/** Keeps the log quiet about Sluice's own clients. A level would silence a developer's clients with them. */
@Singleton
class LogFilters {
    /** Runs before any client is made. */
    void install(@Observes @Priority(0) StartupEvent event) {
        // It ends a poll by refusing a record.
        DeserializerErrorLog.hideFor(BoundedConsumer.class);
    }
}
