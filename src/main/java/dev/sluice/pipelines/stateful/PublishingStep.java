package dev.sluice.pipelines.stateful;

import dev.sluice.pipelines.steps.Progress;
import dev.sluice.pipelines.steps.Step;
import dev.sluice.pipelines.store.LocalRows;
import dev.sluice.pipelines.store.RowStore;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Shows queries what another step has stored, once it is committed. */
public final class PublishingStep implements Step {
    private final Step step;
    private final Progress progress;
    private final RowStore store;
    private final LocalRows.Publisher queries;
    private boolean closed;

    public PublishingStep(Step step, Progress progress, RowStore store, LocalRows.Publisher queries) {
        this.step = step;
        this.progress = progress;
        this.store = store;
        this.queries = queries;
        queries.publish(store.snapshot(progress.next().offset()));
    }

    @Override
    public void process(ConsumerRecord<byte[], byte[]> block) {
        step.process(block);
    }

    @Override
    public Runnable beforeCommit() {
        Runnable afterCommit = step.beforeCommit();
        return () -> {
            afterCommit.run();
            if (!closed) {
                store.transactionCommitted();
                queries.publish(store.snapshot(progress.next().offset()));
            }
        };
    }

    @Override
    public void rest() {
        step.rest();
    }

    @Override
    public void close() {
        closed = true;
        queries.withdraw();
        step.close();
    }
}
