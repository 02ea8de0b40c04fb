package dev.sluice.groups;

import dev.sluice.access.Caller;
import dev.sluice.access.Permission;
import dev.sluice.cluster.KafkaProblems;
import dev.sluice.position.Position;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;

/** A consumer group as Kafka describes it. */
record Group(
        String name,
        GroupState state,
        Collection<MemberDescription> members,
        Map<TopicPartition, OffsetAndMetadata> committed) {

    /** The offset to go on from. One that was committed for an earlier topic of the same name is none. */
    Optional<Long> offsetIn(TopicPartition partition, Uuid topicId) {
        return Optional.ofNullable(committed.get(partition))
                .map(Position::committed)
                .filter(position -> position.belongsTo(topicId))
                .map(Position::offset);
    }

    /** Those that it has committed offsets for, or whose partitions its members hold. */
    Set<String> topics() {
        return Stream.concat(
                        committed.keySet().stream(),
                        members.stream().flatMap(member -> member.assignment().topicPartitions().stream()))
                .map(TopicPartition::topic)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    boolean isReadableBy(Caller caller) {
        return topics().stream().allMatch(topic -> caller.may(Permission.READ, topic));
    }

    /** Does not name the topic, which the caller may not know of. */
    void requireReadableBy(Caller caller) {
        if (!isReadableBy(caller)) {
            throw new Problem(
                    ErrorCode.FORBIDDEN,
                    Problem.quote(caller.name()) + " has no read grant on a topic of " + KafkaProblems.group(name));
        }
    }

    static Problem notEmpty(String name) {
        return new Problem(
                ErrorCode.GROUP_NOT_EMPTY,
                "The " + KafkaProblems.group(name)
                        + " has members. They must leave, or expire, before it can be changed");
    }
}
