package dev.sluice.pipelines.topology;

import static java.util.Objects.requireNonNull;

import dev.sluice.cluster.KafkaProblems;
import dev.sluice.cluster.MissingTopics;
import dev.sluice.cluster.TopicConfigs;
import dev.sluice.cluster.TopicDirectory;
import dev.sluice.pipelines.definition.Pipeline;
import dev.sluice.pipelines.definition.Pipelines;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IntSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.config.TopicConfig;

/** Creates the topics that pipelines use, and knows their rules. */
@Singleton
public class PipelineTopics {

    private final Admin admin;
    private final MissingTopics missing;
    private final TopicDirectory directory;
    private final Pipelines pipelines;
    private final Map<String, TopicRules> known = new ConcurrentHashMap<>();

    PipelineTopics(Admin admin, MissingTopics missing, TopicDirectory directory, Pipelines pipelines) {
        this.admin = admin;
        this.missing = missing;
        this.directory = directory;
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
        Map<String, String> target = new HashMap<>(Map.of(
                TopicConfig.MAX_MESSAGE_BYTES_CONFIG, String.valueOf(source.maxBytes() + source.maxBytes() / 16),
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

    private TopicRules ensure(String topic, int partitions, Map<String, String> configs, Set<String> existing) {
        if (existing.add(topic)) {
            missing.create(topic, partitions, configs);
        }
        TopicRules rules = TopicRules.of(directory.requireWithConfigs(topic));
        known.put(topic, rules);
        return rules;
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
