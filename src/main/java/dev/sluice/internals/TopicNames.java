package dev.sluice.internals;

import org.apache.kafka.common.internals.Topic;

/** The brokers' rule for a topic's name. The public way to learn it is a call to the cluster, which may be down. */
public final class TopicNames {
    private TopicNames() {}

    public static boolean isValid(String name) {
        return Topic.isValid(name);
    }
}
