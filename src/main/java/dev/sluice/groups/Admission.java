package dev.sluice.groups;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import dev.sluice.cluster.KafkaProblems;
import jakarta.inject.Singleton;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;

/** What is settled before a member joins a group. Its calls block. */
@Singleton
class Admission {
    private final GroupDirectory groups;
    private final Logs logs;

    Admission(GroupDirectory groups, Logs logs) {
        this.groups = groups;
        this.logs = logs;
    }

    /**
     * Checks that the topics exist, and that the caller may read all that the group does.
     *
     * @return the offsets at which partitions start, where that is not their beginning
     */
    Map<TopicPartition, Long> admit(Call first, Set<String> topics) {
        Subscription subscription = first.token().subscription();
        KafkaProblems.await(logs.requireAll(subscription.topics()));
        Optional<Group> group = readableGroup(first);
        if (!requireNonNull(first.page()).fromLatest()) {
            return Map.of();
        }
        // What the group has begun to read is never skipped: not a partition added since, nor a pattern's newer topics.
        Set<String> untouched = Sets.difference(topics, group.map(Group::topics).orElse(Set.of()));
        if (subscription.pattern() != null && untouched.size() < topics.size()) {
            return Map.of();
        }
        return KafkaProblems.await(logs.offsets(logs.partitionsOf(untouched), OffsetSpec.latest()));
    }

    Optional<Group> readableGroup(Call call) {
        Optional<Group> group = groups.find(call.token().group());
        group.ifPresent(existing -> existing.requireReadableBy(call.caller()));
        return group;
    }
}
