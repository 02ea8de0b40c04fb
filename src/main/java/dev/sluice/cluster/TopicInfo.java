package dev.sluice.cluster;

import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import org.apache.kafka.common.Uuid;

/** What a read or a write needs to know of a topic. Its id changes when the topic is deleted and created again. */
public record TopicInfo(String name, Uuid id, int partitions, boolean compacted, int maxMessageBytes) {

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
        if (!org.apache.kafka.common.internals.Topic.isValid(name)) {
            throw new Problem(
                    ErrorCode.INVALID_TOPIC,
                    Problem.quote(name) + " is not a topic name: use 1 to 249 of a-z, A-Z, 0-9, '.', '_' and '-'");
        }
        return name;
    }
}
