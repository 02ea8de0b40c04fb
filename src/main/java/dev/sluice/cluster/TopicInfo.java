package dev.sluice.cluster;

import dev.sluice.internals.TopicNames;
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
    /** Kafka's default {@code max.message.bytes}. */
    private static final int USUAL_BATCH_BYTES = 1_048_588;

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
        TopicRules rules = TopicRules.of(configs);
        return new TopicInfo(
                description.name(),
                description.topicId(),
                partitions.size(),
                rules.compacted(),
                rules.maxBytes(),
                configs,
                new Cluster(null, leaders, partitions, Set.of(), Set.of()));
    }

    /** Reads the configs, so take it once for many records. */
    public TopicRules rules() {
        return TopicRules.of(configs);
    }

    /**
     * The most bytes that one fetch can bring, as they are stored: each leader sends a whole batch, whatever the limit.
     * Where ACLs hide the configs, Kafka's default stands in. Batches from before a limit was lowered can be larger.
     */
    public long largestFetch(int fetchMaxBytes) {
        int batch = configs.isEmpty() ? USUAL_BATCH_BYTES : Math.min(maxMessageBytes, TopicConfigs.LARGEST_RECORD);
        return (long) Math.max(1, layout.nodes().size()) * Math.max(fetchMaxBytes, batch);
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
        if (!TopicNames.isValid(name)) {
            throw new Problem(
                    ErrorCode.INVALID_TOPIC,
                    Problem.quote(name) + " is not a topic name: use 1 to 249 of a-z, A-Z, 0-9, '.', '_' and '-'");
        }
        return name;
    }
}
