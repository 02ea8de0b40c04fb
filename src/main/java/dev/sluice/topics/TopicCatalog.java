package dev.sluice.topics;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.sluice.cluster.InternalNames;
import dev.sluice.cluster.KafkaProblems;
import dev.sluice.problem.ErrorCode;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.DescribeConfigsResult;
import org.apache.kafka.clients.admin.ListTopicsOptions;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.config.ConfigResource;

/** Lists and describes topics. Its calls block. */
@Singleton
class TopicCatalog {
    private static final Duration PROPAGATION_TIME = Duration.ofSeconds(2);
    private static final Duration PROPAGATION_PAUSE = Duration.ofMillis(10);

    private final Admin admin;
    private final InternalNames names;

    TopicCatalog(Admin admin, InternalNames names) {
        this.admin = admin;
        this.names = names;
    }

    List<TopicSummary> list(Predicate<String> visible, boolean withInternal, boolean withSizes) {
        List<String> listed = names().stream()
                .filter(topic -> visible.test(topic) && (withInternal || !names.isInternalTopic(topic)))
                .toList();
        List<TopicDescription> topics = admin.describeTopics(listed).topicNameValues().values().stream()
                .flatMap(this::unlessDeleted)
                .sorted(Comparator.comparing(TopicDescription::name))
                .toList();
        PartitionSizes sizes = PartitionSizes.of(admin, withSizes ? topics : List.of());
        return topics.stream()
                .map(topic -> new TopicSummary(
                        topic.name(),
                        topic.partitions().size(),
                        topic.partitions().get(0).replicas().size(),
                        names.isInternalTopic(topic.name()),
                        sizes.records(topic),
                        sizes.size(topic)))
                .toList();
    }

    private Set<String> names() {
        return KafkaProblems.await(
                admin.listTopics(new ListTopicsOptions().listInternal(true)).names(), "the list of topics");
    }

    private Stream<TopicDescription> unlessDeleted(KafkaFuture<TopicDescription> call) {
        return KafkaProblems.unless(ErrorCode.TOPIC_NOT_FOUND, call, "the list of topics").stream();
    }

    TopicDetails describe(String topic) {
        String subject = KafkaProblems.topic(topic);
        ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
        DescribeConfigsResult configCall = admin.describeConfigs(List.of(resource));
        TopicDescription description = requireNonNull(
                KafkaProblems.await(admin.describeTopics(List.of(topic)).allTopicNames(), subject)
                        .get(topic));
        PartitionSizes sizes = PartitionSizes.of(admin, List.of(description));
        Map<String, String> configs = new TreeMap<>();
        Set<String> overrides = new TreeSet<>();
        for (ConfigEntry entry : requireNonNull(
                        KafkaProblems.await(configCall.all(), subject).get(resource))
                .entries()) {
            configs.put(entry.name(), entry.value());
            if (entry.source() == ConfigEntry.ConfigSource.DYNAMIC_TOPIC_CONFIG) {
                overrides.add(entry.name());
            }
        }
        List<TopicDetails.Partition> partitions = description.partitions().stream()
                .map(partition -> describe(topic, partition, sizes))
                .toList();
        return new TopicDetails(
                topic, description.topicId().toString(), names.isInternalTopic(topic), configs, overrides, partitions);
    }

    private static TopicDetails.Partition describe(String topic, TopicPartitionInfo partition, PartitionSizes sizes) {
        TopicPartition key = new TopicPartition(topic, partition.partition());
        Node leader = partition.leader();
        return new TopicDetails.Partition(
                partition.partition(),
                leader == null || leader.id() < 0 ? null : leader.id(),
                Lists.transform(partition.replicas(), Node::id),
                Lists.transform(partition.isr(), Node::id),
                sizes.first().get(key),
                sizes.end().get(key),
                sizes.bytes().get(key));
    }

    /** The controller answers a change before the brokers show it, and the caller's next call goes to a broker. */
    TopicDetails describeWhen(String topic, Predicate<TopicDetails> changed) {
        return propagated(() -> KafkaProblems.unless(ErrorCode.TOPIC_NOT_FOUND, () -> describe(topic))
                        .filter(changed))
                .orElseGet(() -> describe(topic));
    }

    void awaitGone(String topic) {
        var unused = propagated(() -> Optional.of(topic).filter(name -> !names().contains(name)));
    }

    private static <T> Optional<T> propagated(Supplier<Optional<T>> look) {
        Instant deadline = Instant.now().plus(PROPAGATION_TIME);
        Optional<T> seen = look.get();
        while (seen.isEmpty() && Instant.now().isBefore(deadline)) {
            Uninterruptibles.sleepUninterruptibly(PROPAGATION_PAUSE);
            seen = look.get();
        }
        return seen;
    }
}
