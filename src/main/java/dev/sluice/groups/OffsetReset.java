package dev.sluice.groups;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.sluice.access.Caller;
import dev.sluice.access.Permission;
import dev.sluice.cluster.KafkaProblems;
import dev.sluice.cluster.TopicDirectory;
import dev.sluice.cluster.TopicInfo;
import dev.sluice.problem.Problem;
import jakarta.inject.Singleton;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.UnknownMemberIdException;
import org.jspecify.annotations.Nullable;

/** Moves the committed offsets of a group that has no members. Its calls block. */
@Singleton
class OffsetReset {
    private final Admin admin;
    private final GroupDirectory groups;
    private final Logs logs;
    private final TopicDirectory topics;

    OffsetReset(Admin admin, GroupDirectory groups, Logs logs, TopicDirectory topics) {
        this.admin = admin;
        this.groups = groups;
        this.logs = logs;
        this.topics = topics;
    }

    /** With topics named, the group need not exist yet. */
    void reset(String name, Caller caller, ResetBody body) {
        ResetBody.Target target = body.target();
        List<String> named = Subscription.topicNames(Objects.requireNonNullElse(body.topics(), List.of()));
        named.forEach(topic -> caller.require(Permission.READ, topic));
        Optional<Group> group = named.isEmpty() ? Optional.of(groups.require(name)) : groups.find(name);
        group.ifPresent(existing -> {
            existing.requireReadableBy(caller);
            if (!existing.members().isEmpty()) {
                throw Group.notEmpty(name);
            }
        });
        KafkaProblems.await(logs.requireAll(named));
        Set<String> chosen = named.isEmpty() ? group.orElseThrow().topics() : Set.copyOf(named);
        if (chosen.isEmpty()) {
            throw Problem.invalidRequest(
                    "The " + KafkaProblems.group(name) + " has committed nothing yet: name \"topics\"");
        }
        store(name, resolve(target, partitions(chosen, body.partitions())));
    }

    private Set<TopicPartition> partitions(Set<String> chosen, @Nullable List<@Nullable Integer> numbers) {
        if (numbers == null) {
            return logs.partitionsOf(chosen);
        }
        if (numbers.isEmpty() || numbers.stream().anyMatch(number -> number == null || number < 0)) {
            throw Problem.invalidRequest("partitions must list partition numbers; leave it out for all");
        }
        Set<TopicPartition> partitions = new HashSet<>();
        for (String topic : chosen) {
            TopicInfo info = topics.require(topic);
            for (int number : numbers) {
                info.requirePartition(number);
                partitions.add(new TopicPartition(topic, number));
            }
        }
        return partitions;
    }

    private Map<TopicPartition, Long> resolve(ResetBody.Target target, Set<TopicPartition> partitions) {
        // Ends come first: a record written between the two lookups is then read, and not skipped.
        Map<TopicPartition, Long> ends = KafkaProblems.await(logs.offsets(partitions, OffsetSpec.latest()));
        Map<TopicPartition, Long> found = KafkaProblems.await(logs.offsets(partitions, target.place()));
        return Maps.toMap(partitions, partition -> {
            long end = requireNonNull(ends.get(partition));
            if (target.notBefore() > end) {
                throw Problem.invalidRequest("Offset " + target.notBefore() + " is past the end, " + end
                        + ", of partition " + partition.partition() + " of " + KafkaProblems.topic(partition.topic()));
            }
            long offset = requireNonNull(found.get(partition));
            return offset < 0 ? end : Math.max(offset, target.notBefore());
        });
    }

    private void store(String name, Map<TopicPartition, Long> offsets) {
        try {
            admin.alterConsumerGroupOffsets(name, Maps.transformValues(offsets, OffsetAndMetadata::new))
                    .all()
                    .toCompletionStage()
                    .toCompletableFuture()
                    .join();
        } catch (CompletionException failure) {
            throw failure.getCause() instanceof UnknownMemberIdException
                    ? Group.notEmpty(name)
                    : KafkaProblems.of(failure, KafkaProblems.group(name));
        }
    }
}
