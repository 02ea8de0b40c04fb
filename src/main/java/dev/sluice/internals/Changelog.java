package dev.sluice.internals;

import java.util.Collection;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.processor.StateStore;
import org.apache.kafka.streams.processor.StateStoreContext;
import org.apache.kafka.streams.processor.internals.InternalProcessorContext;
import org.apache.kafka.streams.processor.internals.RecordBatchingStateRestoreCallback;
import org.apache.kafka.streams.query.Position;
import org.jspecify.annotations.Nullable;

/**
 * The changelog of a store that is not one of Streams' own. Streams restores such a store, but has no public way to log
 * its changes. {@code StreamsInternalsTest} fails when this no longer holds.
 */
public final class Changelog {
    private final InternalProcessorContext<?, ?> context;
    private final String store;

    private Changelog(InternalProcessorContext<?, ?> context, String store) {
        this.context = context;
        this.store = store;
    }

    /** For a store's {@code init}. */
    public static Changelog register(
            StateStoreContext context, StateStore root, Consumer<Collection<ConsumerRecord<byte[], byte[]>>> restore) {
        context.register(root, (RecordBatchingStateRestoreCallback) restore::accept);
        return new Changelog((InternalProcessorContext<?, ?>) context, root.name());
    }

    /** In the task's transaction. Null deletes. */
    public void append(byte[] key, byte @Nullable [] value) {
        context.logChange(
                store,
                Bytes.wrap(key),
                value,
                context.currentSystemTimeMs(),
                new RecordHeaders(),
                Position.emptyPosition());
    }
}
