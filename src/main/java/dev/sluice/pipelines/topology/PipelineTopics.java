package dev.sluice.pipelines.topology;

import static java.util.Objects.requireNonNull;

import dev.sluice.cluster.KafkaProblems;
import dev.sluice.pipelines.definition.Pipeline;
import dev.sluice.pipelines.definition.Pipelines;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;

/** Creates the topics that pipelines use, and knows their rules. */
@Singleton
public class PipelineTopics {
    /** Bounds the producer's buffer, whatever a topic allows. */
    public static final int LARGEST_RECORD = 32 << 20;

    private static final int KAFKA_MAX_BYTES = 1_048_588;

    private final Admin admin;
    private final Pipelines pipelines;
    private final Map<String, TopicRules> known = new ConcurrentHashMap<>();

    PipelineTopics(Admin admin, Pipelines pipelines) {
        this.admin = admin;
        this.pipelines = pipelines;
    }

    /** Blocks, and throws a problem that names a topic which is missing and cannot be created. */
    public void ensureAll() {
        Set<String> existing =
                new HashSet<>(KafkaProblems.await(admin.listTopics().names(), "the list of topics"));
        Set<String> targets = pipelines.all().stream().map(Pipeline::target).collect(Collectors.toSet());
        pipelines.all().stream()
                .filter(pipeline -> !targets.contains(pipeline.source()))
                .forEach(pipeline -> ensureFrom(pipeline, existing));
    }

    /** Goes down a chain, so that each target is made to take what its source does. */
    private void ensureFrom(Pipeline pipeline, Set<String> existing) {
        TopicRules source = ensure(pipeline.source(), pipeline.partitions(), Map.of(), existing);
        Map<String, String> roomy = Map.of(
                TopicConfig.MAX_MESSAGE_BYTES_CONFIG, String.valueOf(source.maxBytes() + source.maxBytes() / 16),
                TopicConfig.MESSAGE_TIMESTAMP_AFTER_MAX_MS_CONFIG, String.valueOf(Long.MAX_VALUE));
        Map<String, String> target = new HashMap<>(roomy);
        if (pipeline.counts() || (pipeline.type() == Pipeline.Type.PIPE && source.compacted())) {
            target.put(TopicConfig.CLEANUP_POLICY_CONFIG, TopicConfig.CLEANUP_POLICY_COMPACT);
        }
        ensure(pipeline.target(), pipeline.partitions(), target, existing);
        ensure(pipeline.deadLetterTopic(), 1, roomy, existing);
        pipelines.all().stream()
                .filter(next -> next.source().equals(pipeline.target()))
                .forEach(next -> ensureFrom(next, existing));
    }

    private TopicRules ensure(String topic, int partitions, Map<String, String> configs, Set<String> existing) {
        if (existing.add(topic)) {
            create(new NewTopic(topic, Optional.of(partitions), Optional.empty()).configs(configs));
        }
        TopicRules rules = describe(topic);
        known.put(topic, rules);
        return rules;
    }

    /** Another replica may have been quicker. */
    public void create(NewTopic topic) {
        String subject = KafkaProblems.topic(topic.name());
        try {
            KafkaProblems.await(admin.createTopics(List.of(topic)).all(), subject);
        } catch (Problem failure) {
            if (failure.code() != ErrorCode.TOPIC_EXISTS) {
                throw failure.at("The " + subject + " is missing and cannot be created");
            }
        }
    }

    private TopicRules describe(String topic) {
        ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
        KafkaFuture<Map<ConfigResource, Config>> configs =
                admin.describeConfigs(List.of(resource)).all();
        String subject = KafkaProblems.topic(topic);
        TopicDescription description = requireNonNull(
                KafkaProblems.await(admin.describeTopics(List.of(topic)).allTopicNames(), subject)
                        .get(topic));
        Config config = requireNonNull(
                KafkaProblems.await(configs, "the configs of " + subject).get(resource));
        boolean stampsItself = valueOf(config, TopicConfig.MESSAGE_TIMESTAMP_TYPE_CONFIG)
                .orElse("")
                .equals("LogAppendTime");
        ToLongFunction<String> timeLimit = name -> valueOf(config, name)
                .filter(limit -> !stampsItself)
                .map(Long::valueOf)
                .orElse(Long.MAX_VALUE);
        return new TopicRules(
                topic,
                description.partitions().size(),
                valueOf(config, TopicConfig.CLEANUP_POLICY_CONFIG)
                        .orElse("")
                        .contains(TopicConfig.CLEANUP_POLICY_COMPACT),
                Math.min(
                        LARGEST_RECORD,
                        valueOf(config, TopicConfig.MAX_MESSAGE_BYTES_CONFIG)
                                .map(Integer::valueOf)
                                .orElse(KAFKA_MAX_BYTES)),
                timeLimit.applyAsLong(TopicConfig.MESSAGE_TIMESTAMP_BEFORE_MAX_MS_CONFIG),
                timeLimit.applyAsLong(TopicConfig.MESSAGE_TIMESTAMP_AFTER_MAX_MS_CONFIG));
    }

    private static Optional<String> valueOf(Config config, String name) {
        return Optional.ofNullable(config.get(name)).map(ConfigEntry::value);
    }

    /** As of the last {@link #ensureAll}. */
    public TopicRules rulesOf(String topic) {
        return requireNonNull(known.get(topic));
    }

    /** The record sizes that the topics written to allow. */
    public IntSummaryStatistics outputLimits() {
        return pipelines.all().stream()
                .flatMap(pipeline -> Stream.of(pipeline.target(), pipeline.deadLetterTopic()))
                .mapToInt(topic -> rulesOf(topic).maxBytes())
                .summaryStatistics();
    }
}
