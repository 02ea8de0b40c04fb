package dev.sluice.groups;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.sluice.cluster.InternalNames;
import dev.sluice.cluster.KafkaProblems;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsResult;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsSpec;
import org.apache.kafka.clients.admin.ListGroupsOptions;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;

/** Looks consumer groups up. Its calls block. */
@Singleton
class GroupDirectory {
    private final Admin admin;
    private final InternalNames internalNames;

    GroupDirectory(Admin admin, InternalNames internalNames) {
        this.admin = admin;
        this.internalNames = internalNames;
    }

    List<Group> list(boolean withInternal) {
        return describe(
                KafkaProblems.await(
                                admin.listGroups(ListGroupsOptions.forConsumerGroups())
                                        .all(),
                                "the list of groups")
                        .stream()
                        .map(GroupListing::groupId)
                        .filter(name -> withInternal || !internalNames.isInternalGroup(name))
                        .sorted()
                        .toList());
    }

    Optional<Group> find(String name) {
        return describe(List.of(name)).stream().findAny();
    }

    Group require(String name) {
        return find(name)
                .orElseThrow(() -> new Problem(ErrorCode.GROUP_NOT_FOUND, "There is no " + KafkaProblems.group(name)));
    }

    private List<Group> describe(List<String> names) {
        if (names.isEmpty()) {
            return List.of();
        }
        Map<String, KafkaFuture<ConsumerGroupDescription>> descriptions =
                admin.describeConsumerGroups(names).describedGroups();
        ListConsumerGroupOffsetsResult offsets =
                admin.listConsumerGroupOffsets(Maps.toMap(names, name -> new ListConsumerGroupOffsetsSpec()));
        List<Group> groups = new ArrayList<>();
        for (String name : names) {
            String subject = KafkaProblems.group(name);
            KafkaProblems.unless(ErrorCode.GROUP_NOT_FOUND, requireNonNull(descriptions.get(name)), subject)
                    // Brokers before Kafka 4 call a group that does not exist dead.
                    .filter(found -> found.groupState() != GroupState.DEAD)
                    .map(found -> new Group(
                            name,
                            found.groupState(),
                            found.members(),
                            withoutNulls(KafkaProblems.await(offsets.partitionsToOffsetAndMetadata(name), subject))))
                    // No grant covers a group without topics, and the replicas' own would show their addresses.
                    .filter(group -> !internalNames.isInternalGroup(name)
                            || !group.topics().isEmpty())
                    .ifPresent(groups::add);
        }
        return groups;
    }

    /** Kafka gives null for a partition that has no committed offset. */
    private static Map<TopicPartition, OffsetAndMetadata> withoutNulls(Map<TopicPartition, OffsetAndMetadata> offsets) {
        return Map.copyOf(Maps.filterValues(offsets, Objects::nonNull));
    }
}
