package dev.sluice.pipelines.steps;

import dev.sluice.cluster.KafkaProblems;
import dev.sluice.cluster.TopicConfigs;
import dev.sluice.cluster.TopicInfo;
import dev.sluice.cluster.TopicRules;
import dev.sluice.record.Misfit;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** A topic that a pipeline writes. A record that the broker refused would abort its transaction again and again. */
public record OutputTopic(String name, int partitions, TopicRules rules) {
    static OutputTopic of(TopicInfo topic) {
        return new OutputTopic(
                topic.name(),
                topic.partitions(),
                TopicRules.of(topic.configs())
                        .atMost(TopicConfigs.LARGEST_RECORD)
                        .withMargin());
    }

    /** Throws a {@link Misfit} if the topic would refuse a record with a value of this length. */
    public void check(byte @Nullable [] key, int valueLength, Header[] headers, long timestamp, long now) {
        TopicRules.Refusal refusal =
                rules.refusal(key != null, TopicRules.sizeOf(key, valueLength, headers), timestamp, now);
        if (refusal != null) {
            throw new Misfit("cannot go to " + KafkaProblems.topic(name) + ": " + refusal.reason());
        }
    }

    /** Keyless records of a source partition stay together, and so in order. */
    ProducerRecord<byte[], byte[]> derive(
            int sourcePartition, long timestamp, byte @Nullable [] key, byte @Nullable [] value, Headers headers) {
        Integer partition = key == null ? Integer.valueOf(sourcePartition % partitions) : null;
        return new ProducerRecord<>(name, partition, timestamp, key, value, headers);
    }

    public static int lengthOf(byte @Nullable [] bytes) {
        return bytes == null ? 0 : bytes.length;
    }
}
