package dev.sluice.pipelines.topology;

import java.time.Duration;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.internals.InternalProcessorContext;
import org.apache.kafka.streams.processor.internals.ProcessorMetadata;
import org.apache.kafka.streams.processor.internals.RecordCollector;
import org.jspecify.annotations.Nullable;

/** One processor's hold on its stream task: when it commits, and how records leave it. */
final class Task {
    private static final Duration COMMIT_PACE = Duration.ofMillis(200);
    private static final ByteArraySerializer BYTES = new ByteArraySerializer();

    private final InternalProcessorContext<Void, Void> context;
    private final Worker worker = Worker.current();
    private final String node;
    private final CommitHook hook;
    private boolean hasUncommittedWork;

    @SuppressWarnings("unchecked") // The types are those of forward(), which is not used.
    Task(ProcessorContext<?, ?> context, Runnable beforeCommit) {
        this.context = (InternalProcessorContext<Void, Void>) context;
        node = this.context.currentNode().name();
        hook = context.getStateStore(hookOf(node));
        hook.beforeEachCommit(() -> {
            beforeCommit.run();
            hasUncommittedWork = false;
        });
        context.schedule(COMMIT_PACE, PunctuationType.WALL_CLOCK_TIME, now -> pace());
    }

    static String hookOf(String node) {
        return node + ".commit-hook";
    }

    /** A commit costs a record for each distinct word, so a backlog is worked off at Streams' longer interval. */
    private void pace() {
        if (hasUncommittedWork && !worker.hasBacklog()) {
            context.commit();
        }
    }

    void noteWork() {
        hasUncommittedWork = true;
    }

    /**
     * Sends in the task's transaction. Unlike {@code forward}, this works during a commit and can name a partition.
     *
     * @param partition null leaves it to the key
     */
    void send(
            String topic,
            @Nullable Integer partition,
            long timestamp,
            byte @Nullable [] key,
            byte @Nullable [] value,
            @Nullable Headers headers) {
        if (!worker.trySend(new ProducerRecord<>(topic, partition, timestamp, key, value, headers))) {
            RecordCollector collector = ((RecordCollector.Supplier) context).recordCollector();
            collector.send(topic, key, value, headers, partition, timestamp, BYTES, BYTES, node, context);
        }
    }

    /** Streams commits this with the task's offsets. */
    ProcessorMetadata metadata() {
        return context.processorMetadata();
    }

    Worker worker() {
        return worker;
    }

    int partition() {
        return context.taskId().partition();
    }

    long now() {
        return context.currentSystemTimeMs();
    }

    void close() {
        hook.beforeEachCommit(() -> {});
    }
}
