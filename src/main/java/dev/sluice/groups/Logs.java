package dev.sluice.groups;

import com.google.common.base.Suppliers;
import com.google.common.collect.Maps;
import dev.sluice.cluster.InternalNames;
import dev.sluice.cluster.KafkaProblems;
import dev.sluice.cluster.TopicDirectory;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import dev.sluice.problem.ProblemResponse;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.ListOffsetsResult;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;

/** What groups need to know of topics. Futures fail with a {@link Problem}; calls that return none block. */
@Singleton
class Logs {
    private static final String SUBJECT = "one of the group's topics";

    private final Admin admin;
    private final TopicDirectory directory;
    private final Supplier<Set<String>> userTopics;

    Logs(Admin admin, TopicDirectory directory, InternalNames internalNames) {
        this.admin = admin;
        this.directory = directory;
        this.userTopics = Suppliers.memoizeWithExpiration(
                () -> KafkaProblems.await(admin.listTopics().names(), "the list of topics").stream()
                        .filter(topic -> !internalNames.isInternalTopic(topic))
                        .collect(Collectors.toUnmodifiableSet()),
                Duration.ofMillis(500));
    }

    static <T> T await(CompletableFuture<T> call) {
        try {
            return call.join();
        } catch (CompletionException failure) {
            throw ProblemResponse.problemOf(failure);
        }
    }

    Set<String> userTopics() {
        return userTopics.get();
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
                .forEach((topic, description) -> unless(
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

    /** The answer to an Admin call, or none where it fails in the given way. */
    static <T> Optional<T> unless(ErrorCode absence, KafkaFuture<T> call, String subject) {
        try {
            return Optional.of(KafkaProblems.await(call, subject));
        } catch (Problem problem) {
            if (problem.code() == absence) {
                return Optional.empty();
            }
            throw problem;
        }
    }
}
