package dev.sluice.topics;

import static dev.sluice.cluster.KafkaProblems.ifGiven;

import com.google.common.collect.Maps;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeLogDirsResult;
import org.apache.kafka.clients.admin.ListOffsetsResult;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.TopicPartitionInfo;
import org.jspecify.annotations.Nullable;

/** The offsets and disk sizes of many partitions, asked for together. Those that a broker does not give are absent. */
record PartitionSizes(Map<TopicPartition, Long> first, Map<TopicPartition, Long> end, Map<TopicPartition, Long> bytes) {

    static PartitionSizes of(Admin admin, Collection<TopicDescription> topics) {
        Map<TopicPartition, Integer> leaders = new HashMap<>();
        for (TopicDescription topic : topics) {
            topic.partitions().stream()
                    .filter(partition ->
                            partition.leader() != null && !partition.leader().isEmpty())
                    .forEach(partition -> leaders.put(
                            new TopicPartition(topic.name(), partition.partition()),
                            partition.leader().id()));
        }
        ListOffsetsResult first = admin.listOffsets(Maps.transformValues(leaders, leader -> OffsetSpec.earliest()));
        ListOffsetsResult end = admin.listOffsets(Maps.transformValues(leaders, leader -> OffsetSpec.latest()));
        DescribeLogDirsResult disks = admin.describeLogDirs(Set.copyOf(leaders.values()));

        PartitionSizes sizes = new PartitionSizes(new HashMap<>(), new HashMap<>(), new HashMap<>());
        for (TopicPartition partition : leaders.keySet()) {
            ifGiven(first.partitionResult(partition)).ifPresent(found -> sizes.first.put(partition, found.offset()));
            ifGiven(end.partitionResult(partition)).ifPresent(found -> sizes.end.put(partition, found.offset()));
        }
        disks.descriptions()
                .forEach((broker, directories) -> ifGiven(directories)
                        .orElse(Map.of())
                        .values()
                        .forEach(directory -> directory.replicaInfos().forEach((partition, replica) -> {
                            if (broker.equals(leaders.get(partition)) && !replica.isFuture()) {
                                sizes.bytes.put(partition, replica.size());
                            }
                        })));
        return sizes;
    }

    @Nullable
    Long records(TopicDescription topic) {
        Long ends = total(topic, end);
        Long firsts = total(topic, first);
        return ends == null || firsts == null ? null : ends - firsts;
    }

    @Nullable
    Long size(TopicDescription topic) {
        return total(topic, bytes);
    }

    private static @Nullable Long total(TopicDescription topic, Map<TopicPartition, Long> values) {
        long total = 0;
        for (TopicPartitionInfo partition : topic.partitions()) {
            Long value = values.get(new TopicPartition(topic.name(), partition.partition()));
            if (value == null) {
                return null;
            }
            total += value;
        }
        return total;
    }
}
