package dev.sluice.pipelines.topology;

import dev.sluice.pipelines.definition.Generation;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.TopologyDescription;
import org.apache.kafka.streams.TopologyDescription.Node;
import org.apache.kafka.streams.TopologyDescription.Processor;
import org.apache.kafka.streams.TopologyDescription.Source;
import org.apache.kafka.streams.TopologyDescription.Subtopology;

/** Describes several topologies as one, which they cannot be: a topology reads each topic once. It is never run. */
public final class Overview extends Topology {
    private final Supplier<List<Part>> parts;

    /** One of a pipeline's sub-topologies. */
    record Part(Generation generation, Subtopology subtopology) {
        /** In Streams' notation, which the Dev UI parses, but without the bookkeeping. */
        String describe(int number) {
            return subtopology.nodes().stream()
                    .filter(node -> !PipelineTopologies.isBookkeeping(node.name()))
                    .map(node -> "    " + describe(node) + "\n")
                    .collect(Collectors.joining("", "  Sub-topology: " + number + "\n", "\n"));
        }

        private String describe(Node node) {
            String next = "\n      --> " + list(node.successors().stream().map(Node::name));
            if (node instanceof Source source) {
                String topics = list(source.topicSet().stream().map(this::topic));
                return "Source: " + node.name() + " (topics: [" + topics + "])" + next;
            }
            if (node instanceof Processor processor) {
                String stores = list(processor.stores().stream().map(this::store));
                return "Processor: " + node.name() + " (stores: [" + stores + "])" + next;
            }
            return "Sink: " + node.name() + " (topic: " + topic(((TopologyDescription.Sink) node).topic()) + ")";
        }

        /** All pipelines call their sums and their store the same, and a picture would join them there. */
        private String topic(String name) {
            return name.equals(Generation.SUMS) ? generation.sumsTopic() : name;
        }

        private String store(String name) {
            return generation.pipeline() + "." + name;
        }

        private static String list(Stream<String> names) {
            return names.filter(name -> !PipelineTopologies.isBookkeeping(name)).collect(Collectors.joining(", "));
        }
    }

    Overview(Supplier<List<Part>> parts) {
        this.parts = parts;
    }

    @Override
    public synchronized TopologyDescription describe() {
        List<Part> all = parts.get();
        return new TopologyDescription() {
            @Override
            public Set<Subtopology> subtopologies() {
                return all.stream().map(Part::subtopology).collect(Collectors.toCollection(LinkedHashSet::new));
            }

            @Override
            public Set<GlobalStore> globalStores() {
                return Set.of();
            }

            @Override
            public String toString() {
                StringBuilder text = new StringBuilder("Topologies:\n");
                for (int number = 0; number < all.size(); number++) {
                    text.append(all.get(number).describe(number));
                }
                return text.toString();
            }
        };
    }
}
