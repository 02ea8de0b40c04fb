package dev.sluice.cluster;

import java.util.Map;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.server.policy.CreateTopicPolicy;

/** Refuses what managed services do. It runs in the broker. */
public final class ManagedPolicy implements CreateTopicPolicy {
    @Override
    public void validate(RequestMetadata topic) {
        if (topic.topic().startsWith("__")) {
            return;
        }
        if (topic.configs().containsKey("segment.bytes")) {
            throw new PolicyViolationException("segment.bytes cannot be set");
        }
        if (Long.parseLong(topic.configs().getOrDefault("max.message.bytes", "0")) > 8 << 20) {
            throw new PolicyViolationException("max.message.bytes must be 8 MiB at most");
        }
    }

    @Override
    public void configure(Map<String, ?> settings) {}

    @Override
    public void close() {}
}
