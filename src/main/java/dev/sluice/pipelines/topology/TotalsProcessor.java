package dev.sluice.pipelines.topology;

import static java.util.Objects.requireNonNull;

import dev.sluice.pipelines.definition.Pipeline;
import dev.sluice.pipelines.definition.Windows;
import dev.sluice.pipelines.store.CommittedCounts;
import dev.sluice.pipelines.store.CountStore;
import dev.sluice.pipelines.store.LocalCounts;
import dev.sluice.pipelines.store.SumBlock;
import dev.sluice.pipelines.words.Tally;
import dev.sluice.record.Formats;
import dev.sluice.record.Misfit;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;

/**
 * The second half of word count. It adds partial sums to one partition's store, writes the new totals to the target,
 * and shows them to queries once they are committed.
 */
final class TotalsProcessor implements Processor<byte[], byte[], byte[], byte[]> {
    private static final Header[] NO_HEADERS = {};

    private final Pipeline pipeline;
    private final PipelineTopics topics;
    private final Formats target;
    private final LocalCounts queries;
    private final SumBudget budget;
    private @Nullable Running running;

    TotalsProcessor(Pipeline pipeline, PipelineTopics topics, Formats target, LocalCounts queries, SumBudget budget) {
        this.topics = topics;
        this.pipeline = pipeline;
        this.target = target;
        this.queries = queries;
        this.budget = budget;
    }

    @Override
    public void init(ProcessorContext<byte[], byte[]> context) {
        running = new Running(context);
    }

    @Override
    public void process(Record<byte[], byte[]> record) {
        requireNonNull(running).add(record.value());
    }

    @Override
    public void close() {
        if (running != null) {
            running.close();
            running = null;
        }
    }

    /** Streams starts a processor again after a failed transaction, and nothing of that may be left. */
    private final class Running {
        private final Tally sums = new Tally();
        private final Task task;
        private final CountStore store;
        private final DeadLetters deadLetters;
        private final Progress progress;
        private CommittedCounts published;
        private long eventTime;
        private boolean changed;

        Running(ProcessorContext<byte[], byte[]> context) {
            task = new Task(context, this::beforeCommit);
            store = context.getStateStore(pipeline.storeName());
            progress = new Progress(pipeline, task.metadata());
            deadLetters = new DeadLetters(pipeline, topics, task, progress);
            published = publish();
            budget.join();
        }

        void add(byte[] block) {
            task.noteWork();
            changed = true;
            eventTime = Math.max(eventTime, SumBlock.read(block, sums::add));
            if (budget.isExceededBy(sums)) {
                storeSums();
            }
        }

        private void beforeCommit() {
            if (changed) {
                changed = false;
                storeSums();
                budget.trim(sums);
                progress.save();
                queries.announce(pipeline.name(), task.partition());
                task.worker().afterNextCommit(() -> {
                    if (running == this) {
                        store.transactionCommitted();
                        published = publish();
                    }
                });
            }
        }

        private void storeSums() {
            Windows windows = pipeline.windows();
            if (windows != null) {
                store.expireBefore(windows.horizon(eventTime));
            }
            OutputTopic topic = topics.output(pipeline.target());
            store.addAll(sums, (word, total) -> send(topic, word, total));
        }

        /** A total that the target cannot take still counts in queries. */
        private void send(OutputTopic topic, byte[] word, long total) {
            try {
                byte[] key = Texts.toStored(word, target.key());
                byte[] value = Texts.toStored(total, target.value());
                topic.check(key, value.length, NO_HEADERS, task.now(), task.now());
                task.send(topic.name(), null, task.now(), key, value, null);
            } catch (Misfit misfit) {
                deadLetters.sendTotal(word, total, "The word or its total " + misfit.getMessage());
            }
        }

        private CommittedCounts publish() {
            CommittedCounts counts = store.snapshot();
            queries.publish(pipeline.name(), task.partition(), counts);
            return counts;
        }

        void close() {
            queries.withdraw(pipeline.name(), task.partition(), published);
            task.close();
            budget.leave();
        }
    }
}
