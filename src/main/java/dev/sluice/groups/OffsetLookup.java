package dev.sluice.groups;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.sluice.cluster.InternalNames;
import dev.sluice.cluster.KafkaProblems;
import dev.sluice.cluster.TopicDirectory;
import dev.sluice.groups.fetch.ExistingTopics;
import dev.sluice.position.Position;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.ListOffsetsResult;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;

/** What groups need to know of topics. Futures fail with a {@link Problem}; calls that return none block. */
@Singleton
class OffsetLookup {
    private static final String SUBJECT = "one of the group's topics";

    private final Admin admin;
    private final TopicDirectory directory;
    private final InternalNames internalNames;
    private final Cache<Admin, CompletableFuture<Set<String>>> listing = Caffeine.newBuilder()
            .expireAfterWrite(Duration.ofSeconds(1))
            .executor(Runnable::run)
            .build();

    OffsetLookup(Admin admin, TopicDirectory directory, InternalNames internalNames) {
        this.admin = admin;
        this.directory = directory;
        this.internalNames = internalNames;
    }

    /** Unless it is asked for afresh, the list is shared with other members and may be a second old. */
    Set<String> userTopics(boolean afresh) {
        if (afresh) {
            listing.invalidateAll();
        }
        return KafkaProblems.await(listing.get(
                admin,
                cluster -> KafkaProblems.later(cluster.listTopics().names(), "the list of topics")
                        .thenApply(names ->
                                Set.copyOf(Sets.filter(names, topic -> !internalNames.isInternalTopic(topic))))));
    }

    CompletableFuture<Void> requireAll(Collection<String> topics) {
        return CompletableFuture.allOf(topics.stream().map(directory::find).toArray(CompletableFuture[]::new));
    }

    /** Every partition of the topics as they are now, with its topic's id. A topic that has been deleted has none. */
    Map<TopicPartition, Uuid> partitionsOf(Set<String> topics) {
        return KafkaProblems.await(describe(topics));
    }

    /** Of those among the partitions that exist. Kafka is asked even if there are none, so that an outage shows. */
    CompletableFuture<Map<TopicPartition, Position>> ends(Set<TopicPartition> partitions) {
        if (partitions.isEmpty()) {
            return KafkaProblems.later(admin.describeCluster().clusterId(), "the cluster")
                    .thenApply(id -> Map.of());
        }
        return describe(topicsOf(partitions))
                .thenCompose(ids -> positions(Maps.filterKeys(ids, partitions::contains), OffsetSpec.latest()));
    }

    /** The offset is negative where no record is as late as a time that was asked for. */
    CompletableFuture<Map<TopicPartition, Position>> positions(Map<TopicPartition, Uuid> partitions, OffsetSpec which) {
        return KafkaProblems.later(offsets(partitions.keySet(), which).all(), SUBJECT)
                .thenApply(found -> Maps.toMap(
                        found.keySet(),
                        partition -> position(
                                requireNonNull(partitions.get(partition)), requireNonNull(found.get(partition)))));
    }

    /** As a reader of committed records sees them: a log ends where its first open transaction begins. */
    ListOffsetsResult offsets(Set<TopicPartition> partitions, OffsetSpec which) {
        return admin.listOffsets(
                Maps.toMap(partitions, partition -> which), new ListOffsetsOptions(IsolationLevel.READ_COMMITTED));
    }

    static Position position(Uuid topicId, ListOffsetsResultInfo found) {
        return new Position(topicId, found.offset(), found.leaderEpoch());
    }

    static Set<String> topicsOf(Collection<TopicPartition> partitions) {
        return partitions.stream().map(TopicPartition::topic).collect(Collectors.toSet());
    }

    private CompletableFuture<Map<TopicPartition, Uuid>> describe(Set<String> topics) {
        Map<String, KafkaFuture<TopicDescription>> calls =
                admin.describeTopics(topics).topicNameValues();
        return ExistingTopics.of(Maps.toMap(
                        topics,
                        topic -> KafkaProblems.later(requireNonNull(calls.get(topic)), KafkaProblems.topic(topic))))
                .thenApply(found -> {
                    Map<TopicPartition, Uuid> ids = new HashMap<>();
                    found.forEach((name, topic) -> topic.partitions()
                            .forEach(partition ->
                                    ids.put(new TopicPartition(name, partition.partition()), topic.topicId())));
                    return ids;
                });
    }
}
