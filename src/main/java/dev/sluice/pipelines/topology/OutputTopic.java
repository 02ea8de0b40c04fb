package dev.sluice.pipelines.topology;

import dev.sluice.cluster.KafkaProblems;
import dev.sluice.cluster.TopicConfigs;
import dev.sluice.cluster.TopicInfo;
import dev.sluice.cluster.TopicRules;
import dev.sluice.record.Misfit;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** A topic that a pipeline writes. A record that the broker refused would abort its transaction again and again. */
record OutputTopic(String name, int partitions, TopicRules rules) {
    static OutputTopic of(TopicInfo topic) {
        return new OutputTopic(
                topic.name(),
                topic.partitions(),
                TopicRules.of(topic.configs())
                        .atMost(TopicConfigs.LARGEST_RECORD)
                        .withMargin());
    }

    /** @throws Misfit if the topic would refuse a record with a value of this length */
    void check(byte @Nullable [] key, int valueLength, Header[] headers, long timestamp, long now) {
        TopicRules.Refusal refusal =
                rules.refusal(key != null, TopicRules.sizeOf(key, valueLength, headers), timestamp, now);
        if (refusal != null) {
            throw new Misfit("cannot go to " + KafkaProblems.topic(name) + ": " + refusal.reason());
        }
    }

    /** Null leaves a key to the producer. Keyless records of a source partition stay together, and so in order. */
    @Nullable
    Integer partitionFor(byte @Nullable [] key, int sourcePartition) {
        return key == null ? Integer.valueOf(sourcePartition % partitions) : null;
    }

    static int lengthOf(byte @Nullable [] bytes) {
        return bytes == null ? 0 : bytes.length;
    }
}
