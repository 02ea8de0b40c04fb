package dev.sluice.pipelines.topology;

import static java.util.Objects.requireNonNull;

import dev.sluice.internals.CommitHook;
import dev.sluice.internals.CommitMetadata;
import dev.sluice.pipelines.definition.Generation;
import dev.sluice.pipelines.steps.Progress;
import dev.sluice.pipelines.steps.Progress.Statistic;
import dev.sluice.pipelines.steps.Step;
import dev.sluice.pipelines.steps.StepContext;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.streams.processor.Cancellable;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;

/** Runs a {@link Step} over one partition, asks for commits, and puts its {@link Progress} into each. */
final class StepProcessor implements Processor<byte[], byte[], byte[], byte[]> {
    private static final Duration COMMIT_PACE = Duration.ofMillis(200);

    private final Generation generation;
    private final String topic;
    private final String node;
    private final BiFunction<StepContext, ProcessorContext<?, ?>, Step> steps;
    private @Nullable Running running;

    StepProcessor(
            Generation generation,
            String topic,
            String node,
            BiFunction<StepContext, ProcessorContext<?, ?>, Step> steps) {
        this.generation = generation;
        this.topic = topic;
        this.node = node;
        this.steps = steps;
    }

    /** The name of the {@link CommitHook} that a processor must be connected to. */
    static String hookOf(String node) {
        return node + ".commit-hook";
    }

    @Override
    public void init(ProcessorContext<byte[], byte[]> context) {
        running = new Running(context);
    }

    @Override
    public void process(Record<byte[], byte[]> record) {
        Running task = requireNonNull(running);
        task.process(
                record.headers().lastHeader(InputBatch.KEY) instanceof InputBatch batch ? batch : task.alone(record));
    }

    @Override
    public void close() {
        if (running != null) {
            running.hook.clear();
            running.step.close();
            running = null;
        }
    }

    /** Streams starts a processor again after a failed transaction, and nothing of that may be left. */
    private final class Running implements StepContext {
        private final ProcessorContext<byte[], byte[]> context;
        private final TopicPartition partition;
        private final Progress progress;
        private final SinkBuffers sinks;
        private final CommitHook hook;
        private final Step step;
        /** Only while there is work: Streams follows every punctuation with a transaction. */
        private @Nullable Cancellable pace;

        private boolean uncommitted;
        private boolean backlog;

        Running(ProcessorContext<byte[], byte[]> context) {
            this.context = context;
            partition = new TopicPartition(topic, context.taskId().partition());
            progress = Progress.read(CommitMetadata.ofTask(context)::get).orElseGet(() -> Progress.at(0));
            sinks = new SinkBuffers(node, context);
            step = steps.apply(this, context);
            hook = context.getStateStore(hookOf(node));
            hook.beforeEachCommit(context, this::beforeCommit);
        }

        /** From clients that know no batches, such as {@code TopologyTestDriver}'s: a plain record, or a sink's own carrier. */
        InputBatch alone(Record<byte[], byte[]> record) {
            long offset = context.recordMetadata().orElseThrow().offset();
            OutputBatch looped = OutputBatch.in(record.headers());
            List<ProducerRecord<byte[], byte[]>> sent = looped != null
                    ? looped.records()
                    : List.of(new ProducerRecord<>(topic, null, record.key(), record.value()));
            List<ConsumerRecord<byte[], byte[]>> consumed = sent.stream()
                    .map(one -> new ConsumerRecord<>(
                            topic,
                            partition.partition(),
                            offset,
                            record.timestamp(),
                            TimestampType.CREATE_TIME,
                            ConsumerRecord.NULL_SIZE,
                            ConsumerRecord.NULL_SIZE,
                            one.key(),
                            one.value(),
                            record.headers(),
                            Optional.empty()))
                    .toList();
            return new InputBatch(consumed, Progress.at(offset + 1).next(), 0, false);
        }

        void process(InputBatch batch) {
            uncommitted = true;
            backlog = batch.backlog();
            if (pace == null) {
                pace = context.schedule(COMMIT_PACE, PunctuationType.WALL_CLOCK_TIME, now -> pace());
            }
            progress.add(Statistic.MISSED, batch.missed());
            for (ConsumerRecord<byte[], byte[]> record : batch.records()) {
                step.process(record);
            }
            sinks.flush();
            progress.reach(batch.next());
        }

        /** A commit costs a record for each row that has changed, so a backlog is worked off at Streams' longer interval. */
        private void pace() {
            if (!uncommitted) {
                requireNonNull(pace).cancel();
                pace = null;
                step.rest();
            } else if (!backlog) {
                context.commit();
            }
        }

        private void beforeCommit() {
            if (uncommitted) {
                uncommitted = false;
                Runnable afterCommit = step.beforeCommit();
                sinks.flush();
                CommitMetadata.ofTask(context).putAll(progress.toNumbers());
                sinks.forward(
                        Sink.OFFSETS,
                        new OutputBatch(List.of(OffsetRecords.of(generation, partition, progress)), afterCommit));
            }
        }

        @Override
        public void send(Sink sink, ProducerRecord<byte[], byte[]> record) {
            sinks.add(sink, record);
        }

        @Override
        public Progress progress() {
            return progress;
        }

        @Override
        public long now() {
            return context.currentSystemTimeMs();
        }
    }
}
