package dev.sluice.pipelines.runtime;

import com.google.common.collect.Maps;
import dev.sluice.cluster.KafkaProblems;
import jakarta.inject.Singleton;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsResult;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsSpec;
import org.apache.kafka.clients.admin.ListOffsetsResult;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/** Asks for the offsets of many topics and groups at once. Blocks. What cannot be had is left out, and spoils no other. */
@Singleton
record OffsetReader(Admin admin) {
    static Stream<TopicPartition> partitionsOf(TopicDescription topic) {
        return topic.partitions().stream().map(partition -> new TopicPartition(topic.name(), partition.partition()));
    }

    Map<String, TopicDescription> describe(Collection<String> topics) {
        Map<String, TopicDescription> found = new HashMap<>();
        admin.describeTopics(topics)
                .topicNameValues()
                .forEach((name, call) -> KafkaProblems.ifGiven(call).ifPresent(topic -> found.put(name, topic)));
        return found;
    }

    Map<TopicPartition, Long> offsets(Map<String, TopicDescription> topics, OffsetSpec which) {
        List<TopicPartition> partitions =
                topics.values().stream().flatMap(OffsetReader::partitionsOf).toList();
        ListOffsetsResult result = admin.listOffsets(Maps.toMap(partitions, partition -> which));
        Map<TopicPartition, Long> found = new HashMap<>();
        partitions.forEach(partition -> KafkaProblems.ifGiven(result.partitionResult(partition))
                .ifPresent(offset -> found.put(partition, offset.offset())));
        return found;
    }

    Map<String, Map<TopicPartition, OffsetAndMetadata>> committed(Set<String> groups) {
        ListConsumerGroupOffsetsResult result =
                admin.listConsumerGroupOffsets(Maps.toMap(groups, group -> new ListConsumerGroupOffsetsSpec()));
        Map<String, Map<TopicPartition, OffsetAndMetadata>> found = new HashMap<>();
        groups.forEach(group -> KafkaProblems.ifGiven(result.partitionsToOffsetAndMetadata(group))
                .ifPresent(offsets -> found.put(group, Maps.filterValues(offsets, Objects::nonNull))));
        return found;
    }

    /** Throws a problem if they cannot be had. */
    Map<TopicPartition, OffsetAndMetadata> requireCommitted(String group) {
        return Maps.filterValues(
                KafkaProblems.await(
                        admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata(),
                        KafkaProblems.group(group)),
                Objects::nonNull);
    }
}
