package dev.sluice.pipelines.topology;

import static java.util.Objects.requireNonNull;

import dev.sluice.cluster.DeploymentConfig;
import dev.sluice.cluster.KafkaProblems;
import dev.sluice.cluster.MissingTopics;
import dev.sluice.cluster.TopicConfigs;
import dev.sluice.cluster.TopicDirectory;
import dev.sluice.cluster.TopicInfo;
import dev.sluice.pipelines.definition.Pipeline;
import dev.sluice.pipelines.definition.Pipelines;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.config.TopicConfig;

/** Creates the topics that pipelines use, brings back those that are deleted, and knows their rules. */
@Singleton
public class PipelineTopics {
    /** Only closed segments are compacted, and a restore reads all the rest. */
    static final Map<String, String> CHANGELOG = Map.of(
            TopicConfig.CLEANUP_POLICY_CONFIG,
            TopicConfig.CLEANUP_POLICY_COMPACT,
            TopicConfig.SEGMENT_BYTES_CONFIG,
            String.valueOf(64 << 20));

    private static final Map<String, String> SUMS =
            TopicConfigs.keptForEver(TopicConfig.SEGMENT_BYTES_CONFIG, 50 << 20);

    private final Admin admin;
    private final MissingTopics missing;
    private final RecreatedTopics recreated;
    private final TopicDirectory directory;
    private final Pipelines pipelines;
    private final String applicationId;
    private final Map<String, TopicInfo> known = new ConcurrentHashMap<>();
    private final Map<String, OutputTopic> outputs = new ConcurrentHashMap<>();

    PipelineTopics(
            Admin admin,
            MissingTopics missing,
            RecreatedTopics recreated,
            TopicDirectory directory,
            Pipelines pipelines,
            DeploymentConfig deployment) {
        this.admin = admin;
        this.missing = missing;
        this.recreated = recreated;
        this.directory = directory;
        this.pipelines = pipelines;
        this.applicationId = deployment.applicationId();
    }

    /** Sources, targets and dead letters. Blocks, and throws a problem that names one which cannot be created. */
    public void ensureNamed() {
        Set<String> existing = existing();
        Set<String> targets = pipelines.all().stream().map(Pipeline::target).collect(Collectors.toSet());
        pipelines.all().stream()
                .filter(pipeline -> !targets.contains(pipeline.source()))
                .forEach(pipeline -> ensureFrom(pipeline, existing));
    }

    /** The same for the sums and changelogs, once it is settled how many partitions they have. */
    public void ensureInternal() {
        Set<String> existing = existing();
        pipelines.all().stream()
                .filter(Pipeline::counts)
                .forEach(pipeline -> Map.of(
                                pipeline.shuffleTopic(applicationId),
                                SUMS,
                                pipeline.changelogTopic(applicationId),
                                CHANGELOG)
                        .forEach((topic, configs) -> {
                            if (ensure(topic, pipeline.partitions(), configs, existing)
                                            .partitions()
                                    < pipeline.partitions()) {
                                recreated.grow(topic, pipeline.partitions());
                            }
                        }));
    }

    private Set<String> existing() {
        return new HashSet<>(KafkaProblems.await(admin.listTopics().names(), "the list of topics"));
    }

    /** Goes down a chain, so that each target is made to take what its source does. */
    private void ensureFrom(Pipeline pipeline, Set<String> existing) {
        TopicInfo source = ensure(pipeline.source(), pipeline.partitions(), Map.of(), existing);
        int largest = Math.min(source.maxMessageBytes(), TopicConfigs.LARGEST_RECORD);
        Map<String, String> target = new HashMap<>(Map.of(
                TopicConfig.MAX_MESSAGE_BYTES_CONFIG, String.valueOf(largest + largest / 16),
                TopicConfig.MESSAGE_TIMESTAMP_AFTER_MAX_MS_CONFIG, String.valueOf(Long.MAX_VALUE)));
        if (pipeline.counts() || (pipeline.type() == Pipeline.Type.PIPE && source.compacted())) {
            target.put(TopicConfig.CLEANUP_POLICY_CONFIG, TopicConfig.CLEANUP_POLICY_COMPACT);
        }
        ensure(pipeline.target(), pipeline.partitions(), target, existing);
        ensure(pipeline.deadLetterTopic(), 1, TopicConfigs.DEAD_LETTERS, existing);
        pipelines.all().stream()
                .filter(next -> next.source().equals(pipeline.target()))
                .forEach(next -> ensureFrom(next, existing));
    }

    private TopicInfo ensure(String topic, int partitions, Map<String, String> configs, Set<String> existing) {
        if (existing.add(topic)) {
            missing.create(topic, partitions, configs);
        }
        TopicInfo found = directory.requireWithConfigs(topic);
        TopicInfo before = known.get(topic);
        if (before != null && !before.id().equals(found.id())) {
            recreated.configure(topic, configs);
        }
        known.put(topic, found);
        outputs.put(topic, OutputTopic.of(found));
        return found;
    }

    /** As of the last {@link #ensureNamed}, like all that follows. */
    OutputTopic output(String topic) {
        return requireNonNull(outputs.get(topic));
    }

    /** The largest batch that every topic which is written to takes. */
    public int largestBatch() {
        return written().mapToInt(topic -> topic.rules().maxBytes()).min().orElseThrow();
    }

    /** How many partitions one stream thread may write to. */
    public int partitionsWritten() {
        return written().mapToInt(OutputTopic::partitions).sum();
    }

    private Stream<OutputTopic> written() {
        return pipelines.all().stream()
                .flatMap(pipeline -> Stream.of(
                        pipeline.target(),
                        pipeline.deadLetterTopic(),
                        pipeline.shuffleTopic(applicationId),
                        pipeline.changelogTopic(applicationId)))
                .distinct()
                .filter(outputs::containsKey)
                .map(this::output);
    }

    public boolean hasTieredSource() {
        return pipelines.all().stream()
                .map(pipeline -> requireNonNull(known.get(pipeline.source())))
                .anyMatch(source ->
                        Boolean.parseBoolean(source.configs().get(TopicConfig.REMOTE_LOG_STORAGE_ENABLE_CONFIG)));
    }
}
