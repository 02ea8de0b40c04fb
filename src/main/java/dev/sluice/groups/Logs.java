package dev.sluice.groups;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.sluice.cluster.InternalNames;
import dev.sluice.cluster.KafkaProblems;
import dev.sluice.cluster.TopicDirectory;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.ListOffsetsResult;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;

/** What groups need to know of topics. Futures fail with a {@link Problem}; calls that return none block. */
@Singleton
class Logs {
    private static final String SUBJECT = "one of the group's topics";

    private final Admin admin;
    private final TopicDirectory directory;
    private final InternalNames internalNames;
    private final Cache<Admin, CompletableFuture<Set<String>>> listing = Caffeine.newBuilder()
            .expireAfterWrite(Duration.ofSeconds(1))
            .executor(Runnable::run)
            .build();

    Logs(Admin admin, TopicDirectory directory, InternalNames internalNames) {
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

    CompletableFuture<String> ping() {
        return KafkaProblems.later(admin.describeCluster().clusterId(), "the cluster");
    }

    /** A topic that has been deleted has none. */
    Set<TopicPartition> partitionsOf(Set<String> topics) {
        Set<TopicPartition> partitions = new HashSet<>();
        admin.describeTopics(topics)
                .topicNameValues()
                .forEach((topic, description) -> KafkaProblems.unless(
                                ErrorCode.TOPIC_NOT_FOUND, description, KafkaProblems.topic(topic))
                        .ifPresent(found -> found.partitions()
                                .forEach(partition ->
                                        partitions.add(new TopicPartition(topic, partition.partition())))));
        return partitions;
    }

    /** As a reader of committed records sees them: a log ends where its first open transaction begins. */
    CompletableFuture<Map<TopicPartition, Long>> offsets(Set<TopicPartition> partitions, OffsetSpec which) {
        ListOffsetsResult offsets = admin.listOffsets(
                Maps.toMap(partitions, partition -> which), new ListOffsetsOptions(IsolationLevel.READ_COMMITTED));
        return KafkaProblems.later(offsets.all(), SUBJECT)
                .thenApply(found ->
                        Map.copyOf(Maps.transformValues(found, ListOffsetsResult.ListOffsetsResultInfo::offset)));
    }
}
