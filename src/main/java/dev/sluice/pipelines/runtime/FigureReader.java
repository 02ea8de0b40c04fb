package dev.sluice.pipelines.runtime;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.sluice.cluster.DeploymentConfig;
import dev.sluice.cluster.KafkaProblems;
import dev.sluice.pipelines.definition.Pipeline;
import dev.sluice.pipelines.definition.Pipelines;
import dev.sluice.pipelines.store.LocalCounts;
import dev.sluice.pipelines.topology.Progress;
import dev.sluice.position.Position;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToLongBiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsResult;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/** Reads the pipelines' {@link Figures} from the group's committed offsets. Blocks. */
@Singleton
class FigureReader {
    private static final String SUBJECT = "topic of a pipeline";

    private final Admin admin;
    private final Pipelines pipelines;
    private final LocalCounts counts;
    private final String applicationId;

    FigureReader(Admin admin, Pipelines pipelines, LocalCounts counts, DeploymentConfig deployment) {
        this.counts = counts;
        this.admin = admin;
        this.pipelines = pipelines;

        this.applicationId = deployment.applicationId();
    }

    /** Reads commits before ends, so a lag of zero means that everything written before the call has been counted. */
    Map<String, Figures> read() {
        Map<TopicPartition, OffsetAndMetadata> committed = KafkaProblems.await(
                admin.listConsumerGroupOffsets(applicationId).partitionsToOffsetAndMetadata(),
                KafkaProblems.group(applicationId));
        Map<String, TopicDescription> sources = KafkaProblems.await(
                admin.describeTopics(
                                pipelines.all().stream().map(Pipeline::source).collect(Collectors.toSet()))
                        .allTopicNames(),
                SUBJECT);
        Set<TopicPartition> inputs = pipelines.all().stream()
                .flatMap(pipeline -> Stream.concat(
                        partitionsOf(requireNonNull(sources.get(pipeline.source()))), shufflesOf(pipeline)))
                .collect(Collectors.toSet());
        Map<TopicPartition, Long> starts = offsets(inputs, OffsetSpec.earliest());
        Map<TopicPartition, Long> ends = offsets(inputs, OffsetSpec.latest());
        ToLongBiFunction<TopicPartition, Long> lag = (partition, next) -> {
            long end = ends.getOrDefault(partition, 0L);
            // Past the end, the log was truncated, and only the pipeline can find out how much of it is new.
            return Math.max(next > end ? 1 : 0, end - Math.max(next, starts.getOrDefault(partition, 0L)));
        };

        Map<String, Figures> figures = new HashMap<>();
        for (Pipeline pipeline : pipelines.all()) {
            TopicDescription source = requireNonNull(sources.get(pipeline.source()));
            Map<TopicPartition, Progress> progress = Maps.toMap(
                    Stream.concat(partitionsOf(source), shufflesOf(pipeline)).iterator(),
                    partition -> Progress.committed(pipeline, committed.get(partition)));
            long records = partitionsOf(source)
                    .mapToLong(partition -> {
                        Position next = requireNonNull(progress.get(partition)).next();
                        return lag.applyAsLong(partition, next.belongsTo(source.topicId()) ? next.offset() : 0);
                    })
                    .sum();
            long blocks = shufflesOf(pipeline)
                    .mapToLong(partition -> lag.applyAsLong(
                            partition,
                            Optional.ofNullable(committed.get(partition))
                                    .map(OffsetAndMetadata::offset)
                                    .orElse(0L)))
                    .sum();
            long unpublished = counts.awaitingPublication(pipeline.name());
            figures.put(
                    pipeline.name(),
                    Figures.of(Math.max(records + blocks, unpublished), List.copyOf(progress.values())));
        }
        return figures;
    }

    private static Stream<TopicPartition> partitionsOf(TopicDescription topic) {
        return partitions(topic.name(), topic.partitions().size());
    }

    private Stream<TopicPartition> shufflesOf(Pipeline pipeline) {
        return partitions(pipeline.shuffleTopic(applicationId), pipeline.counts() ? pipeline.partitions() : 0);
    }

    private static Stream<TopicPartition> partitions(String topic, int count) {
        return IntStream.range(0, count).mapToObj(partition -> new TopicPartition(topic, partition));
    }

    private Map<TopicPartition, Long> offsets(Set<TopicPartition> partitions, OffsetSpec which) {
        return Maps.transformValues(
                KafkaProblems.await(
                        admin.listOffsets(Maps.asMap(partitions, partition -> which))
                                .all(),
                        SUBJECT),
                ListOffsetsResult.ListOffsetsResultInfo::offset);
    }
}
