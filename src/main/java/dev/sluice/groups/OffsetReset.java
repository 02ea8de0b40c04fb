package dev.sluice.groups;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.sluice.access.Caller;
import dev.sluice.access.Permission;
import dev.sluice.cluster.KafkaProblems;
import dev.sluice.cluster.TopicDirectory;
import dev.sluice.cluster.TopicInfo;
import dev.sluice.position.Position;
import dev.sluice.problem.Problem;
import jakarta.inject.Singleton;
import java.util.HashMap;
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
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.UnknownMemberIdException;
import org.jspecify.annotations.Nullable;

/** Moves the committed offsets of a group that has no members. Its calls block. */
@Singleton
class OffsetReset {
    private final Admin admin;
    private final GroupDirectory groups;
    private final OffsetLookup lookup;
    private final TopicDirectory topics;

    OffsetReset(Admin admin, GroupDirectory groups, OffsetLookup lookup, TopicDirectory topics) {
        this.admin = admin;
        this.groups = groups;
        this.lookup = lookup;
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
        KafkaProblems.await(lookup.requireAll(named));
        Set<String> chosen = named.isEmpty() ? group.orElseThrow().topics() : Set.copyOf(named);
        if (chosen.isEmpty()) {
            throw Problem.invalidRequest(
                    "The " + KafkaProblems.group(name) + " has committed nothing yet: name \"topics\"");
        }
        store(name, resolve(target, partitions(chosen, body.partitions())));
    }

    private Map<TopicPartition, Uuid> partitions(Set<String> chosen, @Nullable List<@Nullable Integer> numbers) {
        if (numbers == null) {
            return lookup.partitionsOf(chosen);
        }
        if (numbers.isEmpty() || numbers.stream().anyMatch(number -> number == null || number < 0)) {
            throw Problem.invalidRequest("partitions must list partition numbers; leave it out for all");
        }
        Map<TopicPartition, Uuid> partitions = new HashMap<>();
        for (String topic : chosen) {
            TopicInfo info = topics.requireAfresh(topic);
            for (int number : numbers) {
                info.requirePartition(number);
                partitions.put(new TopicPartition(topic, number), info.id());
            }
        }
        return partitions;
    }

    private Map<TopicPartition, Position> resolve(ResetBody.Target target, Map<TopicPartition, Uuid> partitions) {
        // Ends come first: a record written between the two lookups is then read, and not skipped.
        Map<TopicPartition, Position> ends = KafkaProblems.await(lookup.positions(partitions, OffsetSpec.latest()));
        Map<TopicPartition, Position> found = KafkaProblems.await(lookup.positions(partitions, target.place()));
        return Maps.toMap(partitions.keySet(), partition -> {
            Position end = requireNonNull(ends.get(partition));
            if (target.notBefore() > end.offset()) {
                throw Problem.invalidRequest("Offset " + target.notBefore() + " is past the end, " + end.offset()
                        + ", of partition " + partition.partition() + " of " + KafkaProblems.topic(partition.topic()));
            }
            Position place = requireNonNull(found.get(partition));
            if (place.offset() < 0) {
                return end;
            }
            // The leader's epoch is no earlier than any record's, which is enough to notice a later truncation.
            return place.offset() < target.notBefore()
                    ? new Position(end.topicId(), target.notBefore(), end.leaderEpoch())
                    : place;
        });
    }

    private void store(String name, Map<TopicPartition, Position> offsets) {
        // No token that was issued before matches such a commit, even at the same offset.
        String mark = " reset=" + Uuid.randomUuid();
        Map<TopicPartition, OffsetAndMetadata> commits = Maps.transformValues(
                offsets,
                position -> new OffsetAndMetadata(
                        position.offset(), position.toCommit().metadata() + mark));
        try {
            admin.alterConsumerGroupOffsets(name, commits)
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
