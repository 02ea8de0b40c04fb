package dev.sluice.pipelines.topology;

import com.google.common.collect.Sets;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.streams.TopologyDescription;

/**
 * The topics that any topology names, sorted.
 *
 * @param consumed by its group, so with its repartition topics and without those of global stores
 */
public record TopologyTopics(SortedSet<String> sources, SortedSet<String> targets, Set<String> consumed) {
    public static TopologyTopics of(TopologyDescription topology, String applicationId) {
        SortedSet<String> sources = new TreeSet<>();
        SortedSet<String> targets = new TreeSet<>();
        topology.subtopologies().stream().flatMap(part -> part.nodes().stream()).forEach(node -> {
            if (node instanceof TopologyDescription.Source source && source.topicSet() != null) {
                sources.addAll(source.topicSet());
            } else if (node instanceof TopologyDescription.Sink sink && sink.topic() != null) {
                targets.add(sink.topic());
            }
        });
        // A description gives these without the application id, and marks them in no other way.
        Set<String> internal = Sets.intersection(sources, targets).stream()
                .filter(topic ->
                        Stream.of("-repartition", "-subscription-registration-topic", "-subscription-response-topic")
                                        .anyMatch(topic::endsWith)
                                || topic.startsWith("KTABLE-FK-JOIN-"))
                .collect(Collectors.toSet());
        Set<String> consumed = sources.stream()
                .map(topic -> internal.contains(topic) ? applicationId + "-" + topic : topic)
                .collect(Collectors.toSet());
        sources.removeAll(internal);
        targets.removeAll(internal);
        topology.globalStores().forEach(store -> sources.addAll(store.source().topicSet()));
        return new TopologyTopics(sources, targets, consumed);
    }
}
