package dev.sluice.pipelines.topology;

import static java.util.Objects.requireNonNull;

import dev.sluice.pipelines.definition.Pipeline;
import dev.sluice.pipelines.topology.Progress.Figure;
import dev.sluice.record.Misfit;
import dev.sluice.record.Side;
import java.util.function.BiFunction;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;

/** Runs one pipeline's {@link Step} over one source partition: each record once, and what fails to the dead letters. */
final class SourceProcessor implements Processor<byte[], Bundle, byte[], byte[]> {
    private final Pipeline pipeline;
    private final PipelineTopics topics;
    private final BiFunction<Task, Progress, Step> steps;
    private @Nullable Running running;

    private record Running(Task task, Progress progress, Step step, DeadLetters deadLetters) {}

    SourceProcessor(Pipeline pipeline, PipelineTopics topics, BiFunction<Task, Progress, Step> steps) {
        this.pipeline = pipeline;
        this.topics = topics;
        this.steps = steps;
    }

    @Override
    public void init(ProcessorContext<byte[], byte[]> context) {
        Task task = new Task(context, this::beforeCommit);
        Progress progress = new Progress(pipeline, task.metadata());
        SourcePartitions sources = task.worker().sources();
        if (!progress.hasStarted()) {
            progress.raise(Figure.NEXT_OFFSET, sources.startOf(partitionOf(task), !progress.isTracked()));
        }
        sources.readFrom(partitionOf(task), progress.next());
        running = new Running(
                task, progress, steps.apply(task, progress), new DeadLetters(pipeline, topics, task, progress));
    }

    private TopicPartition partitionOf(Task task) {
        return new TopicPartition(pipeline.source(), task.partition());
    }

    @Override
    public void process(Record<byte[], Bundle> carrier) {
        Running now = requireNonNull(running);
        now.task().noteWork();
        Bundle bundle = carrier.value();
        now.progress().follow(bundle.jump());
        for (ConsumerRecord<byte[], byte[]> record : bundle.records()) {
            if (now.progress().advanceOver(record.offset())) {
                process(record, now);
            }
        }
        now.progress().reach(bundle.next());
    }

    private void process(ConsumerRecord<byte[], byte[]> record, Running now) {
        Task task = now.task();
        boolean keepsTime = pipeline.timestamps() == Pipeline.Timestamps.RECORD && record.timestamp() >= 0;
        long timestamp = keepsTime ? record.timestamp() : task.now();
        try {
            now.step().process(record, timestamp);
        } catch (Misfit misfit) {
            now.deadLetters().sendRecord(record, misfit.describe(Side.VALUE));
        }
    }

    private void beforeCommit() {
        Running now = requireNonNull(running);
        now.step().beforeCommit();
        now.progress().save();
    }

    @Override
    public void close() {
        if (running != null) {
            running.task().worker().sources().leave(partitionOf(running.task()));
            running.task().close();
            running.step().close();
            running = null;
        }
    }
}
