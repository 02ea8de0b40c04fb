package dev.sluice.pipelines.topology;

import dev.sluice.internals.CommitHook;
import dev.sluice.internals.RepartitioningTopology;
import dev.sluice.pipelines.definition.Generation;
import dev.sluice.pipelines.definition.Pipeline;
import dev.sluice.pipelines.steps.Step;
import dev.sluice.pipelines.steps.StepContext;
import dev.sluice.pipelines.steps.StepContext.Sink;
import dev.sluice.pipelines.steps.Steps;
import dev.sluice.pipelines.store.CountStore;
import dev.sluice.pipelines.store.LocalCounts;
import dev.sluice.pipelines.store.StoreMemory;
import java.util.function.BiFunction;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.streams.AutoOffsetReset;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.processor.api.ProcessorContext;

/** Builds one pipeline's topology, which needs no cluster. Its nodes are named {@code <pipeline>.<role>}. */
public final class PipelineTopologies {
    private final RepartitioningTopology topology = new RepartitioningTopology();
    private final Pipeline pipeline;
    private final Generation generation;

    private PipelineTopologies(Pipeline pipeline) {
        this.pipeline = pipeline;
        this.generation = pipeline.generation();
    }

    public static Topology build(Steps steps, LocalCounts counts, StoreMemory memory) {
        return new PipelineTopologies(steps.pipeline()).addAll(steps, counts, memory);
    }

    /** Whether a node or store only keeps the books, and so says nothing of what the pipeline does. */
    public static boolean isBookkeeping(String name) {
        return name.endsWith(SinkBuffers.nodeOf("", Sink.OFFSETS)) || name.endsWith(StepProcessor.hookOf(""));
    }

    private Topology addAll(Steps steps, LocalCounts counts, StoreMemory memory) {
        String role =
                switch (pipeline.type()) {
                    case PIPE -> "copy";
                    case LINE_SPLIT -> "split";
                    case WORD_COUNT -> "sum";
                };
        addSource("source", pipeline.source());
        addStep(role, "source", pipeline.source(), (context, task) -> steps.forSource(context));
        if (!pipeline.counts()) {
            addSink(role, Sink.TARGET, pipeline.target());
            return topology;
        }
        topology.addRepartitionTopic(Generation.SUMS, pipeline.partitions());
        addSink(role, Sink.SUMS, Generation.SUMS);
        addSource("sums-in", Generation.SUMS);
        addStep(
                "total",
                "sums-in",
                generation.sumsTopic(),
                (context, task) -> steps.forSums(
                        context,
                        task.getStateStore(Generation.STORE),
                        counts.publisher(generation, task.taskId().partition())));
        topology.addStateStore(
                new PlainStoreBuilder(
                        Generation.STORE, Generation.CHANGELOG_CONFIGS, name -> new CountStore(name, memory)),
                node("total"));
        addSink("total", Sink.TARGET, pipeline.target());
        return topology;
    }

    /** The steps see to timestamps. Streams would drop or fail on a record that has none, as a carrier has not. */
    private void addSource(String role, String topic) {
        topology.addSource(
                (AutoOffsetReset) null,
                node(role),
                (record, partitionTime) -> record.timestamp() < 0 ? System.currentTimeMillis() : record.timestamp(),
                new ByteArrayDeserializer(),
                new ByteArrayDeserializer(),
                topic);
    }

    private void addStep(
            String role, String parent, String topic, BiFunction<StepContext, ProcessorContext<?, ?>, Step> steps) {
        String node = node(role);
        topology.addProcessor(node, () -> new StepProcessor(generation, topic, node, steps), node(parent));
        topology.addStateStore(new PlainStoreBuilder(StepProcessor.hookOf(node), null, CommitHook::new), node);
        addSink(role, Sink.DEAD_LETTERS, pipeline.deadLetterTopic());
        addSink(role, Sink.OFFSETS, generation.offsetsTopic());
    }

    private void addSink(String parent, Sink sink, String topic) {
        topology.addSink(
                SinkBuffers.nodeOf(node(parent), sink),
                topic,
                new ByteArraySerializer(),
                new ByteArraySerializer(),
                node(parent));
    }

    private String node(String role) {
        return pipeline.name() + "." + role;
    }
}
