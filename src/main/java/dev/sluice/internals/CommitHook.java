package dev.sluice.internals;

import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.streams.processor.StateStore;
import org.apache.kafka.streams.processor.StateStoreContext;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.internals.InternalProcessorContext;
import org.apache.kafka.streams.processor.internals.ProcessorNode;
import org.apache.kafka.streams.processor.internals.ProcessorRecordContext;
import org.apache.kafka.streams.state.internals.CacheFlushListener;
import org.apache.kafka.streams.state.internals.CachedStateStore;

/**
 * A store that holds nothing. Streams flushes a task's caches after its last record and before it commits the offsets,
 * inside the transaction. That is when sums held in memory must leave, and no public hook is promised to run then.
 * {@code CommitHookTest} fails when this no longer holds.
 */
public final class CommitHook implements StateStore, CachedStateStore<Void, Void> {
    private final String name;
    private Runnable action = () -> {};
    private boolean open;

    public CommitHook(String name) {
        this.name = name;
    }

    /** For a processor's {@code init}. The action runs as that processor, so it may forward, as Streams' own caches do. */
    public void beforeEachCommit(ProcessorContext<?, ?> processor, Runnable beforeCommit) {
        InternalProcessorContext<?, ?> context = (InternalProcessorContext<?, ?>) processor;
        ProcessorNode<?, ?, ?, ?> node = context.currentNode();
        action = () -> {
            ProcessorNode<?, ?, ?, ?> nodeBefore = context.currentNode();
            ProcessorRecordContext recordBefore = context.recordContext();
            context.setCurrentNode(node);
            context.setRecordContext(
                    new ProcessorRecordContext(context.currentSystemTimeMs(), -1, -1, null, new RecordHeaders()));
            try {
                beforeCommit.run();
            } finally {
                context.setCurrentNode(nodeBefore);
                context.setRecordContext(recordBefore);
            }
        };
    }

    /** For a processor's {@code close}. */
    public void clear() {
        action = () -> {};
    }

    @Override
    public void flushCache() {
        action.run();
    }

    @Override
    public void init(StateStoreContext context, StateStore root) {
        context.register(root, (key, value) -> {});
        open = true;
    }

    @Override
    public boolean setFlushListener(CacheFlushListener<Void, Void> listener, boolean sendOldValues) {
        return false;
    }

    @Override
    public void clearCache() {}

    @Override
    public void close() {
        open = false;
    }

    @Override
    public String name() {
        return name;
    }

    /** So that Streams keeps its process id on disk, and a restart ends the transaction that a crash left open. */
    @Override
    public boolean persistent() {
        return true;
    }

    /** Or Streams would wrap it, and no longer see a cache. */
    @Override
    @SuppressWarnings("deprecation") // It goes when every store must.
    public boolean managesOffsets() {
        return true;
    }

    @Override
    public boolean isOpen() {
        return open;
    }
}
