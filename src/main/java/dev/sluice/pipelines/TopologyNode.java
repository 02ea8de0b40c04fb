package dev.sluice.pipelines;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.sluice.pipelines.topology.PipelineTopologies;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.streams.TopologyDescription;
import org.jspecify.annotations.Nullable;

/**
 * A node of a pipeline's topology.
 *
 * @param kind source, processor or sink
 * @param topic with commas between several, or a pattern; absent where a sink chooses it for each record
 * @param next the nodes that get its output; a sink's is the source that reads its topic
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record TopologyNode(
        String name,
        String kind,
        @Nullable String topic,
        @Nullable String store,
        List<String> next) {
    /** In each sub-topology, a node comes before those that it feeds. */
    static List<TopologyNode> of(TopologyDescription topology) {
        List<TopologyDescription.Node> nodes = Stream.concat(
                        topology.subtopologies().stream()
                                .sorted(Comparator.comparingInt(TopologyDescription.Subtopology::id))
                                .flatMap(part -> part.nodes().stream()),
                        topology.globalStores().stream()
                                .flatMap(global -> Stream.of(global.source(), global.processor())))
                .filter(node -> !PipelineTopologies.isBookkeeping(node.name()))
                .toList();
        return nodes.stream().map(node -> describe(node, nodes)).toList();
    }

    private static boolean reads(TopologyDescription.Node node, @Nullable String topic) {
        return node instanceof TopologyDescription.Source source
                && topic != null
                && source.topicSet() != null
                && source.topicSet().contains(topic);
    }

    private static TopologyNode describe(TopologyDescription.Node node, List<TopologyDescription.Node> all) {
        List<String> next = all.stream()
                .filter(other -> node instanceof TopologyDescription.Sink sink
                        ? reads(other, sink.topic())
                        : node.successors().contains(other))
                .map(TopologyDescription.Node::name)
                .toList();
        if (node instanceof TopologyDescription.Source source) {
            String topics = source.topicSet() == null
                    ? Objects.toString(source.topicPattern())
                    : source.topicSet().stream().sorted().collect(Collectors.joining(", "));
            return new TopologyNode(node.name(), "source", topics, null, next);
        }
        if (node instanceof TopologyDescription.Sink sink) {
            return new TopologyNode(node.name(), "sink", sink.topic(), null, next);
        }
        String stores = ((TopologyDescription.Processor) node)
                .stores().stream()
                        .filter(store -> !PipelineTopologies.isBookkeeping(store))
                        .sorted()
                        .collect(Collectors.joining(", "));
        return new TopologyNode(node.name(), "processor", null, stores.isEmpty() ? null : stores, next);
    }
}
