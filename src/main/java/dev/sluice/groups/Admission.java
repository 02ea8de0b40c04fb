package dev.sluice.groups;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import dev.sluice.cluster.KafkaProblems;
import dev.sluice.position.Position;
import jakarta.inject.Singleton;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/** What is settled before a member joins a group. Its calls block. */
@Singleton
class Admission {
    private final GroupDirectory groups;
    private final OffsetLookup lookup;

    Admission(GroupDirectory groups, OffsetLookup lookup) {
        this.groups = groups;
        this.lookup = lookup;
    }

    /**
     * Checks that the topics exist, and that the caller may read all that the group does.
     *
     * @return the positions at which partitions start, where that is not their beginning
     */
    Map<TopicPartition, Position> admit(Call first, Set<String> topics) {
        Subscription subscription = first.token().subscription();
        KafkaProblems.await(lookup.requireAll(subscription.topics()));
        Optional<Group> group = readableGroup(first);
        if (!requireNonNull(first.page()).fromLatest()) {
            return Map.of();
        }
        // What the group has begun to read is never skipped: not a partition added since, nor a pattern's newer topics.
        Set<String> untouched = Sets.difference(topics, group.map(Group::topics).orElse(Set.of()));
        if (subscription.pattern() != null && untouched.size() < topics.size()) {
            return Map.of();
        }
        return KafkaProblems.await(lookup.positions(lookup.partitionsOf(untouched), OffsetSpec.latest()));
    }

    /** Whether the token of a member that is gone can still move the group. */
    boolean hasPageToAcknowledge(Call call) {
        Map<TopicPartition, OffsetAndMetadata> committed =
                readableGroup(call).map(Group::committed).orElse(Map.of());
        return call.receipt().page().entrySet().stream()
                .anyMatch(claim -> claim.getValue().follows(Receipt.fingerprint(committed.get(claim.getKey()))));
    }

    Optional<Group> readableGroup(Call call) {
        Optional<Group> group = groups.find(call.token().group());
        group.ifPresent(existing -> existing.requireReadableBy(call.caller()));
        return group;
    }
}
