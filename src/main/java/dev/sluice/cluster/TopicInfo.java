package dev.sluice.cluster;

import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.internals.Topic;

/**
 * What a read or a write needs to know of a topic.
 *
 * @param id changes when the topic is deleted and created again
 * @param layout its partitions and their leaders, as a Kafka partitioner takes them
 */
public record TopicInfo(
        String name,
        Uuid id,
        int partitions,
        boolean compacted,
        int maxMessageBytes,
        Map<String, String> configs,
        Cluster layout) {

    static TopicInfo of(TopicDescription description, Map<String, String> configs) {
        List<PartitionInfo> partitions = description.partitions().stream()
                .map(partition -> new PartitionInfo(
                        description.name(),
                        partition.partition(),
                        partition.leader(),
                        partition.replicas().toArray(Node[]::new),
                        partition.isr().toArray(Node[]::new)))
                .toList();
        Set<Node> leaders = partitions.stream()
                .map(PartitionInfo::leader)
                .filter(Objects::nonNull)
                .collect(Collectors.toSet());
        String maxMessageBytes = configs.get(TopicConfig.MAX_MESSAGE_BYTES_CONFIG);
        return new TopicInfo(
                description.name(),
                description.topicId(),
                partitions.size(),
                configs.getOrDefault(TopicConfig.CLEANUP_POLICY_CONFIG, "")
                        .contains(TopicConfig.CLEANUP_POLICY_COMPACT),
                maxMessageBytes == null ? Integer.MAX_VALUE : Integer.parseInt(maxMessageBytes),
                configs,
                new Cluster(null, leaders, partitions, Set.of(), Set.of()));
    }

    public void requirePartition(int partition) {
        if (partition >= partitions) {
            throw new Problem(
                    ErrorCode.PARTITION_NOT_FOUND,
                    "There is no partition " + partition + " in " + KafkaProblems.topic(name) + ", which has "
                            + partitions);
        }
    }

    /** Refuses a name that Kafka would. */
    public static String checkName(String name) {
        if (!Topic.isValid(name)) {
            throw new Problem(
                    ErrorCode.INVALID_TOPIC,
                    Problem.quote(name) + " is not a topic name: use 1 to 249 of a-z, A-Z, 0-9, '.', '_' and '-'");
        }
        return name;
    }
}
