package dev.sluice.pipelines.topology;

import dev.sluice.internals.CommitHook;
import dev.sluice.internals.RepartitioningTopology;
import dev.sluice.pipelines.definition.Generation;
import dev.sluice.pipelines.definition.Pipeline;
import dev.sluice.pipelines.stateful.PublishingStep;
import dev.sluice.pipelines.steps.Step;
import dev.sluice.pipelines.steps.StepContext;
import dev.sluice.pipelines.steps.StepContext.Sink;
import dev.sluice.pipelines.store.LocalRows;
import dev.sluice.pipelines.store.RowStore;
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

    public static Topology build(Steps steps, LocalRows rows, StoreMemory memory) {
        return new PipelineTopologies(steps.pipeline()).addAll(steps, rows, memory);
    }

    /** Whether a node or store only keeps the books, and so says nothing of what the pipeline does. */
    public static boolean isBookkeeping(String name) {
        return name.endsWith(SinkBuffers.nodeOf("", Sink.OFFSETS)) || name.endsWith(StepProcessor.hookOf(""));
    }

    private Topology addAll(Steps steps, LocalRows rows, StoreMemory memory) {
        String role =
                switch (pipeline.type()) {
                    case PIPE -> "copy";
                    case LINE_SPLIT -> "split";
                    case WORD_COUNT, AGGREGATE -> "sum";
                    case TABLE -> "route";
                };
        addSource("source", pipeline.source());
        addStep(role, "source", pipeline.source(), (context, task) -> steps.forSource(context));
        if (!pipeline.hasRows()) {
            addTarget(role);
            return topology;
        }
        topology.addRepartitionTopic(Generation.SUMS, pipeline.partitions());
        addSink(role, Sink.SUMS, Generation.SUMS);
        addSource("sums-in", Generation.SUMS);
        String keeper = pipeline.type() == Pipeline.Type.TABLE ? "latest" : "total";
        addStep(keeper, "sums-in", generation.sumsTopic(), (context, task) -> {
            RowStore store = task.getStateStore(Generation.STORE);
            return new PublishingStep(
                    steps.forRows(context, store),
                    context.progress(),
                    store,
                    rows.publisher(generation, task.taskId().partition()));
        });
        topology.addStateStore(
                new PlainStoreBuilder(
                        Generation.STORE,
                        Generation.CHANGELOG_CONFIGS,
                        name -> new RowStore(name, pipeline.measures(), memory)),
                node(keeper));
        addTarget(keeper);
        return topology;
    }

    private void addTarget(String parent) {
        if (pipeline.target() != null) {
            addSink(parent, Sink.TARGET, pipeline.target());
        }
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
