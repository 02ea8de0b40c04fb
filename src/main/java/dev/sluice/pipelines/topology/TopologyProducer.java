package dev.sluice.pipelines.topology;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.cluster.DeploymentConfig;
import dev.sluice.cluster.KafkaProblems;
import dev.sluice.pipelines.definition.Pipeline;
import dev.sluice.pipelines.definition.Pipelines;
import dev.sluice.pipelines.definition.RecordedWordRules;
import dev.sluice.pipelines.store.CountStore;
import dev.sluice.pipelines.store.LocalCounts;
import dev.sluice.pipelines.store.StoreMemory;
import dev.sluice.record.Format;
import dev.sluice.record.Formats;
import dev.sluice.record.Misfit;
import dev.sluice.record.TopicFormats;
import io.quarkus.runtime.configuration.ConfigurationException;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.streams.AutoOffsetReset;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.processor.WallclockTimestampExtractor;
import org.apache.kafka.streams.processor.api.ProcessorSupplier;
import org.apache.kafka.streams.processor.internals.InternalTopicProperties;

/** Builds the one topology from the configured pipelines. Its nodes are named {@code <pipeline>.<role>}. */
class TopologyProducer {
    private final Pipelines pipelines;
    private final PipelineTopics topics;
    private final TopicFormats formats;
    private final LocalCounts queries;
    private final String applicationId;
    private final SumBudget budget;
    private final StoreMemory storeMemory;
    private final RecordedWordRules wordRules;

    TopologyProducer(
            Pipelines pipelines,
            PipelineTopics topics,
            TopicFormats formats,
            LocalCounts queries,
            PipelineMemory memory,
            StoreMemory storeMemory,
            RecordedWordRules wordRules,
            DeploymentConfig deployment) {
        this.budget = memory.sums();
        this.storeMemory = storeMemory;
        this.wordRules = wordRules;
        this.pipelines = pipelines;
        this.topics = topics;
        this.formats = formats;
        this.queries = queries;
        this.applicationId = deployment.applicationId();
    }

    /** Streams creates such a topic, and deletes its records once they are processed. Only its DSL declares any. */
    private static final class ShufflingTopology extends Topology {
        void addShuffleTopic(String name, int partitions) {
            internalTopologyBuilder.addInternalTopic(name, new InternalTopicProperties(partitions));
        }
    }

    /** The stores come first, so that their task directories stay put when a pipeline without state comes or goes. */
    @Produces
    @Singleton
    Topology topology() {
        ShufflingTopology topology = new ShufflingTopology();
        pipelines.all().stream().filter(Pipeline::counts).forEach(pipeline -> addTotals(topology, pipeline));
        pipelines.all().stream()
                .collect(Collectors.groupingBy(Pipeline::source, TreeMap::new, Collectors.toList()))
                .forEach((source, readers) -> {
                    String node = "source:" + source;
                    addSource(topology, node, source, new Bundle.Unpacker());
                    readers.forEach(pipeline -> addStep(topology, node, pipeline));
                });
        return topology;
    }

    private void addStep(Topology topology, String source, Pipeline pipeline) {
        String node = pipeline.name() + "."
                + switch (pipeline.type()) {
                    case PIPE -> "copy";
                    case LINE_SPLIT -> "split";
                    case WORD_COUNT -> "sum";
                };
        BiFunction<Task, Progress, Step> steps = stepsOf(pipeline);
        addProcessor(topology, node, () -> new SourceProcessor(pipeline, topics, steps), source);
        if (pipeline.counts()) {
            addSink(topology, pipeline.name() + ".sums-out", pipeline.shuffleName(), node);
        } else {
            addSink(topology, pipeline.name() + ".target", pipeline.target(), node);
        }
        addSink(topology, pipeline.name() + ".dead-letters", pipeline.deadLetterTopic(), node);
    }

    private BiFunction<Task, Progress, Step> stepsOf(Pipeline pipeline) {
        Supplier<OutputTopic> target = () -> topics.output(pipeline.target());
        Format sourceFormat = formats.of(pipeline.source()).value();
        Format targetFormat = targetFormats(pipeline).value();
        Function<Progress, Words> words =
                progress -> new Words(pipeline.words(), wordRules.of(pipeline).orElseThrow(), sourceFormat, progress);
        return (task, progress) -> switch (pipeline.type()) {
            case PIPE -> new PipeStep(task, target);
            case LINE_SPLIT -> new LineSplitStep(task, words.apply(progress), targetFormat, target);
            case WORD_COUNT ->
                new PartialSumStep(
                        pipeline, pipeline.shuffleTopic(applicationId), task, progress, words.apply(progress), budget);
        };
    }

    private void addTotals(ShufflingTopology topology, Pipeline pipeline) {
        String source = pipeline.name() + ".sums-in";
        String node = pipeline.name() + ".total";
        Formats target = targetFormats(pipeline);
        topology.addShuffleTopic(pipeline.shuffleName(), pipeline.partitions());
        addSource(topology, source, pipeline.shuffleName(), new ByteArrayDeserializer());
        addProcessor(topology, node, () -> new TotalsProcessor(pipeline, topics, target, queries, budget), source);
        topology.addStateStore(
                new PlainStoreBuilder(pipeline.storeName(), true, name -> new CountStore(name, storeMemory)), node);
        addSink(topology, pipeline.name() + ".target", pipeline.target(), node);
    }

    /** Tries them, so that formats which can hold no word or total stop start-up. */
    private Formats targetFormats(Pipeline pipeline) {
        Formats target = new Formats(
                formats.of(pipeline.target()).key(),
                formats.of(pipeline.target()).value());
        try {
            if (pipeline.type() != Pipeline.Type.PIPE) {
                Texts.toStored("word".getBytes(UTF_8), pipeline.counts() ? target.key() : target.value());
            }
            if (pipeline.counts()) {
                Texts.toStored(Long.MAX_VALUE, target.value());
            }
        } catch (Misfit misfit) {
            throw new ConfigurationException("The formats of " + KafkaProblems.topic(pipeline.target())
                    + " cannot hold what the " + pipeline + " writes: its output " + misfit.getMessage());
        }
        return target;
    }

    /** The processors see to timestamps. Streams would drop or fail on a record that has none. */
    private static void addSource(Topology topology, String node, String topic, Deserializer<?> values) {
        topology.addSource(
                (AutoOffsetReset) null,
                node,
                new WallclockTimestampExtractor(),
                new ByteArrayDeserializer(),
                values,
                topic);
    }

    private static <V> void addProcessor(
            Topology topology, String node, ProcessorSupplier<byte[], V, byte[], byte[]> processors, String parent) {
        topology.addProcessor(node, processors, parent);
        topology.addStateStore(new PlainStoreBuilder(Task.hookOf(node), false, CommitHook::new), node);
    }

    private static void addSink(Topology topology, String node, String topic, String parent) {
        topology.addSink(node, topic, new ByteArraySerializer(), new ByteArraySerializer(), parent);
    }
}
