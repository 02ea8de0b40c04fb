package dev.sluice.pipelines.runtime;

import static java.util.Objects.requireNonNull;

import dev.sluice.cluster.MissingTopics;
import dev.sluice.cluster.TopicConfigs;
import dev.sluice.cluster.TopicDirectory;
import dev.sluice.cluster.TopicInfo;
import dev.sluice.pipelines.definition.Generation;
import dev.sluice.pipelines.definition.Pipeline;
import dev.sluice.pipelines.definition.Pipelines;
import dev.sluice.pipelines.steps.OutputTopics;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.config.TopicConfig;

/** Creates the topics that one pipeline uses, brings back those that are deleted, and knows their rules. */
final class PipelineTopics {
    private final Pipeline pipeline;
    private final Services services;
    private final Map<String, TopicInfo> known = new ConcurrentHashMap<>();

    @Singleton
    record Services(
            Pipelines pipelines,
            TopicListing listing,
            MissingTopics missing,
            RecreatedTopics recreated,
            TopicDirectory directory,
            OutputTopics outputs) {}

    PipelineTopics(Pipeline pipeline, Services services) {
        this.pipeline = pipeline;
        this.services = services;
    }

    /** Blocks, and throws a problem that names a topic which cannot be created. */
    void ensure() {
        Set<String> existing = services.listing().now().keySet();
        Generation generation = pipeline.generation();
        // First, as a generation that is to be deleted is found by it.
        ensure(generation.offsetsTopic(), 1, Generation.OFFSETS_CONFIGS, existing);
        ensureSourceAndTarget(existing);
        ensure(pipeline.deadLetterTopic(), 1, TopicConfigs.DEAD_LETTERS, existing);
        if (pipeline.hasRows()) {
            ensureOnePerTask(generation.sumsTopic(), Generation.SUMS_CONFIGS, existing);
            ensureOnePerTask(generation.changelogTopic(), Generation.CHANGELOG_CONFIGS, existing);
        }
    }

    /** A missing source that another pipeline writes is made as that one needs it. */
    private void ensureSourceAndTarget(Set<String> existing) {
        services.pipelines().active().stream()
                .filter(writer -> writer.writes(pipeline.source()) && !existing.contains(pipeline.source()))
                .forEach(writer -> new PipelineTopics(writer, services).ensureSourceAndTarget(existing));
        TopicInfo source = ensure(pipeline.source(), pipeline.partitions(), Map.of(), existing);
        if (pipeline.target() == null) {
            return;
        }
        int largest = Math.min(source.maxMessageBytes(), TopicConfigs.LARGEST_RECORD);
        Map<String, String> target = new HashMap<>(Map.of(
                TopicConfig.MAX_MESSAGE_BYTES_CONFIG, String.valueOf(largest + largest / 16),
                TopicConfig.MESSAGE_TIMESTAMP_AFTER_MAX_MS_CONFIG, String.valueOf(Long.MAX_VALUE)));
        // Under a new key, compaction would remove records that differ.
        boolean keepsKeys = pipeline.type() == Pipeline.Type.PIPE
                && pipeline.expressions().reshaping().key() == null;
        if (pipeline.hasRows() || (keepsKeys && source.compacted())) {
            target.put(TopicConfig.CLEANUP_POLICY_CONFIG, TopicConfig.CLEANUP_POLICY_COMPACT);
        }
        ensure(pipeline.target(), pipeline.partitions(), target, existing);
    }

    private void ensureOnePerTask(String topic, Map<String, String> usual, Set<String> existing) {
        Map<String, String> configs = new HashMap<>(usual);
        if (pipeline.type() == Pipeline.Type.TABLE) {
            configs.put(TopicConfig.MAX_MESSAGE_BYTES_CONFIG, String.valueOf(TopicConfigs.LARGEST_RECORD));
        }
        if (ensure(topic, pipeline.partitions(), configs, existing).partitions() < pipeline.partitions()) {
            services.recreated().grow(topic, pipeline.partitions());
        }
    }

    private TopicInfo ensure(String topic, int partitions, Map<String, String> configs, Set<String> existing) {
        if (!existing.contains(topic)) {
            services.missing().create(topic, partitions, configs);
        }
        TopicInfo found = services.directory().requireWithConfigs(topic);
        TopicInfo before = known.get(topic);
        if (before != null && !before.id().equals(found.id())) {
            services.recreated().configure(topic, configs);
        }
        known.put(topic, found);
        services.outputs().update(found);
        return found;
    }

    /** Whether one has been deleted since the last {@link #ensure}. Blocks. */
    boolean haveChanged() {
        Map<String, Uuid> ids = services.listing().recent();
        return known.values().stream().anyMatch(topic -> !topic.id().equals(ids.get(topic.name())));
    }

    /** The largest batch that every topic which is written to takes. As of the last {@link #ensure}, like the next two. */
    int largestBatch() {
        return written().mapToInt(TopicInfo::maxMessageBytes).min().orElseThrow();
    }

    /** How many partitions one stream thread may write to. */
    int partitionsWritten() {
        return written().mapToInt(TopicInfo::partitions).sum();
    }

    boolean hasTieredSource() {
        return Boolean.parseBoolean(requireNonNull(known.get(pipeline.source()))
                .configs()
                .get(TopicConfig.REMOTE_LOG_STORAGE_ENABLE_CONFIG));
    }

    private Stream<TopicInfo> written() {
        return known.values().stream().filter(topic -> !topic.name().equals(pipeline.source()));
    }
}
