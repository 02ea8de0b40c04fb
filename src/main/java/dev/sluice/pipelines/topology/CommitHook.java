package dev.sluice.pipelines.topology;

import org.apache.kafka.streams.processor.StateStore;
import org.apache.kafka.streams.processor.StateStoreContext;
import org.apache.kafka.streams.state.internals.CacheFlushListener;
import org.apache.kafka.streams.state.internals.CachedStateStore;

/**
 * A store that holds nothing. Streams flushes a task's caches after its last record and before it commits the offsets,
 * inside the transaction. That is when sums held in memory must leave, and no punctuator is promised to run then.
 */
final class CommitHook implements StateStore, CachedStateStore<Void, Void> {
    private final String name;
    private Runnable action = () -> {};
    private boolean open;

    CommitHook(String name) {
        this.name = name;
    }

    void beforeEachCommit(Runnable action) {
        this.action = action;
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

    @Override
    public boolean persistent() {
        return false;
    }

    @Override
    public boolean isOpen() {
        return open;
    }
}
