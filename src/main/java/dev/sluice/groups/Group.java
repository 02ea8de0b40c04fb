package dev.sluice.groups;

import com.google.common.collect.Maps;
import dev.sluice.access.Caller;
import dev.sluice.access.Permission;
import dev.sluice.cluster.KafkaProblems;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import java.util.Collection;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.TopicPartition;

/** A consumer group as Kafka describes it. */
record Group(
        String name, GroupState state, Collection<MemberDescription> members, Map<TopicPartition, Long> committed) {

    /** Kafka gives null for a partition that has no committed offset. */
    static Map<TopicPartition, Long> offsetsOf(Map<TopicPartition, OffsetAndMetadata> committed) {
        return Map.copyOf(
                Maps.transformValues(Maps.filterValues(committed, Objects::nonNull), OffsetAndMetadata::offset));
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
