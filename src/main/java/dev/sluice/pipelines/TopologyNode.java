package dev.sluice.pipelines;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.google.common.collect.Iterables;
import dev.sluice.pipelines.definition.Pipeline;
import java.util.Comparator;
import java.util.List;
import org.apache.kafka.streams.TopologyDescription;
import org.jspecify.annotations.Nullable;

/**
 * A node of the running topology.
 *
 * @param kind source, processor or sink
 * @param next the nodes that get its output; a sink's is the source that reads its topic
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record TopologyNode(
        String name,
        String kind,
        @Nullable String topic,
        @Nullable String store,
        List<String> next) {
    /** One pipeline's nodes, each before those that it feeds. */
    static List<TopologyNode> of(Pipeline pipeline, TopologyDescription topology) {
        List<TopologyDescription.Node> nodes = topology.subtopologies().stream()
                .sorted(Comparator.comparingInt(TopologyDescription.Subtopology::id)
                        .reversed())
                .flatMap(part -> part.nodes().stream())
                .filter(node -> belongsTo(pipeline, node))
                .toList();
        return nodes.stream().map(node -> describe(pipeline, node, nodes)).toList();
    }

    private static boolean belongsTo(Pipeline pipeline, TopologyDescription.Node node) {
        return node.name().startsWith(pipeline.name() + ".") || reads(node, pipeline.source());
    }

    private static boolean reads(TopologyDescription.Node node, String topic) {
        return node instanceof TopologyDescription.Source source
                && source.topicSet().contains(topic);
    }

    private static TopologyNode describe(
            Pipeline pipeline, TopologyDescription.Node node, List<TopologyDescription.Node> all) {
        List<String> next = all.stream()
                .filter(other -> node instanceof TopologyDescription.Sink sink
                        ? reads(other, sink.topic())
                        : node.successors().contains(other))
                .map(TopologyDescription.Node::name)
                .toList();
        if (node instanceof TopologyDescription.Source source) {
            return new TopologyNode(node.name(), "source", Iterables.getOnlyElement(source.topicSet()), null, next);
        }
        if (node instanceof TopologyDescription.Sink sink) {
            return new TopologyNode(node.name(), "sink", sink.topic(), null, next);
        }
        boolean stores = ((TopologyDescription.Processor) node).stores().contains(pipeline.storeName());
        return new TopologyNode(node.name(), "processor", null, stores ? pipeline.storeName() : null, next);
    }
}
