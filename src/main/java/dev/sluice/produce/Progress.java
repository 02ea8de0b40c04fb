package dev.sluice.produce;

import io.vertx.core.Future;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.jspecify.annotations.Nullable;

/** Follows a write record by record. */
interface Progress {
    Progress IGNORED = new Progress() {};

    /** Runs on a thread of the producer. */
    default void answered(long index, RecordMetadata metadata, @Nullable Exception failure) {}

    /** Completes when more records may be sent. */
    default Future<Void> caughtUp() {
        return Future.succeededFuture();
    }
}
