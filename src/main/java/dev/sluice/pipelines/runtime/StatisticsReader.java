package dev.sluice.pipelines.runtime;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.sluice.pipelines.clients.OffsetBackups;
import dev.sluice.pipelines.definition.Generation;
import dev.sluice.pipelines.definition.Pipeline;
import dev.sluice.pipelines.steps.Progress;
import dev.sluice.pipelines.store.LocalRows;
import dev.sluice.position.Position;
import dev.sluice.problem.Problem;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Reads pipelines' {@link Statistics} from their groups' committed offsets. Blocks. */
@Singleton
public class StatisticsReader {
    private final OffsetReader offsets;
    private final OffsetBackups backups;
    private final LocalRows rows;
    private final Cache<Generation, Map<TopicPartition, Progress>> pausedAt = Caffeine.newBuilder()
            .expireAfterWrite(Duration.ofMinutes(1))
            .executor(Runnable::run)
            .build();

    /**
     * A pipeline, as far as its statistics go.
     *
     * @param inputs the topics that it is known to consume
     * @param builtIn null for a developer's topology
     */
    public record Subject(
            String name,
            String group,
            Set<String> inputs,
            @Nullable Pipeline builtIn) {
        public static Subject of(Pipeline pipeline) {
            return new Subject(pipeline.name(), pipeline.generation().group(), Set.copyOf(pipeline.inputs()), pipeline);
        }
    }

    private record Logs(
            Map<String, TopicDescription> topics, Map<TopicPartition, Long> starts, Map<TopicPartition, Long> ends) {}

    StatisticsReader(OffsetReader offsets, OffsetBackups backups, LocalRows rows) {
        this.offsets = offsets;
        this.backups = backups;
        this.rows = rows;
    }

    /**
     * By name, without those that cannot be had. Reads commits before ends, so a lag of zero means that everything written
     * before the call has been processed.
     */
    Map<String, Statistics> read(Collection<Subject> subjects) {
        Map<String, Map<TopicPartition, OffsetAndMetadata>> committed =
                offsets.committed(subjects.stream().map(Subject::group).collect(Collectors.toSet()));
        Map<Subject, Map<TopicPartition, Progress>> progress = new HashMap<>();
        subjects.forEach(subject -> Optional.ofNullable(committed.get(subject.group()))
                .ifPresent(commits -> progress.put(subject, progressOf(subject, commits))));
        Map<Subject, Set<String>> inputs = new HashMap<>();
        progress.forEach((subject, reached) -> inputs.put(subject, inputsOf(subject, reached)));
        Map<String, TopicDescription> topics =
                offsets.describe(inputs.values().stream().flatMap(Set::stream).collect(Collectors.toSet()));
        Logs logs = new Logs(
                topics, offsets.offsets(topics, OffsetSpec.earliest()), offsets.offsets(topics, OffsetSpec.latest()));

        Map<String, Statistics> statistics = new HashMap<>();
        progress.forEach((subject, reached) -> lagOf(subject, inputs.getOrDefault(subject, Set.of()), reached, logs)
                .ifPresent(lag -> statistics.put(subject.name(), Statistics.of(lag, List.copyOf(reached.values())))));
        return statistics;
    }

    /** A topology that reads by pattern shows its topics only in its commits. */
    private static Set<String> inputsOf(Subject subject, Map<TopicPartition, Progress> progress) {
        return subject.builtIn() != null
                ? subject.inputs()
                : Sets.union(
                        subject.inputs(),
                        progress.keySet().stream().map(TopicPartition::topic).collect(Collectors.toSet()));
    }

    private Map<TopicPartition, Progress> progressOf(Subject subject, Map<TopicPartition, OffsetAndMetadata> commits) {
        Pipeline pipeline = subject.builtIn();
        if (pipeline == null || pipeline.enabled() || !commits.isEmpty()) {
            return Map.copyOf(Maps.transformValues(commits, OffsetBackups::progressAt));
        }
        return pausedAt.get(pipeline.generation(), generation -> {
            try {
                return offsets.describe(List.of(generation.offsetsTopic())).isEmpty()
                        ? Map.of()
                        : backups.read(generation);
            } catch (Problem unavailable) {
                return Map.of();
            }
        });
    }

    private Optional<Long> lagOf(
            Subject subject, Set<String> inputs, Map<TopicPartition, Progress> progress, Logs logs) {
        long lag = 0;
        for (String input : inputs) {
            TopicDescription topic = logs.topics().get(input);
            if (topic == null) {
                if (subject.inputs().contains(input)) {
                    return Optional.empty();
                }
                continue;
            }
            for (TopicPartition partition : OffsetReader.partitionsOf(topic).toList()) {
                Long start = logs.starts().get(partition);
                Long end = logs.ends().get(partition);
                if (start == null || end == null) {
                    return Optional.empty();
                }
                Position next = progress.getOrDefault(partition, Progress.at(0)).next();
                long offset = next.belongsTo(topic.topicId()) ? next.offset() : 0;
                // Past the end, the log was truncated, and only the pipeline can find out how much of it is new.
                lag += Math.max(offset > end ? 1 : 0, end - Math.max(shown(subject, partition, offset), start));
            }
        }
        return Optional.of(lag);
    }

    /** Kafka shows a commit a moment before the committing thread hears of it, and hands its rows to queries. */
    private long shown(Subject subject, TopicPartition partition, long committed) {
        return Optional.ofNullable(subject.builtIn())
                .map(Pipeline::generation)
                .filter(generation -> generation.sumsTopic().equals(partition.topic()))
                .flatMap(generation -> rows.offset(generation, partition.partition()))
                .map(published -> Math.min(published, committed))
                .orElse(committed);
    }
}
