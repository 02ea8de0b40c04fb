package dev.sluice.internals;

import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.processor.internals.InternalTopicProperties;

/**
 * A topology that can declare a repartition topic, whose records Streams deletes once they are processed. Otherwise only
 * the DSL can, with nodes and timestamps of its own choice. {@code StreamsInternalsTest} fails when this no longer holds.
 */
public final class RepartitioningTopology extends Topology {
    /** Streams puts the application id before the name. */
    public void addRepartitionTopic(String name, int partitions) {
        internalTopologyBuilder.addInternalTopic(name, new InternalTopicProperties(partitions));
    }
}
