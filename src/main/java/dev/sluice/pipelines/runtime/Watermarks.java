package dev.sluice.pipelines.runtime;

import dev.sluice.pipelines.clients.OffsetBackups;
import dev.sluice.pipelines.definition.Pipeline;
import dev.sluice.position.Position;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/** Tells when a pipeline has passed what a topic held at some moment. Calls block, and throw a {@link Problem}. */
@Singleton
public class Watermarks {
    private final OffsetReader offsets;

    Watermarks(OffsetReader offsets) {
        this.offsets = offsets;
    }

    /** Where the partitions that hold anything end now. */
    public Map<TopicPartition, Position> endsOf(String topic) {
        Map<String, TopicDescription> found = offsets.describe(List.of(topic));
        Map<TopicPartition, Long> starts = offsets.offsets(found, OffsetSpec.earliest());
        Map<TopicPartition, Long> ends = offsets.offsets(found, OffsetSpec.latest());
        TopicDescription description = found.get(topic);
        if (description == null || ends.size() < description.partitions().size()) {
            throw new Problem(ErrorCode.PIPELINE_UNAVAILABLE, "The end of topic " + topic + " is not known");
        }
        Map<TopicPartition, Position> held = new HashMap<>();
        ends.forEach((partition, end) -> {
            if (end > starts.getOrDefault(partition, 0L)) {
                held.put(partition, new Position(description.topicId(), end, Optional.empty()));
            }
        });
        return held;
    }

    public boolean hasCommitted(Pipeline pipeline, Map<TopicPartition, Position> ends) {
        Map<TopicPartition, OffsetAndMetadata> commits =
                offsets.requireCommitted(pipeline.generation().group());
        return ends.entrySet().stream()
                .allMatch(end -> Optional.ofNullable(commits.get(end.getKey()))
                        .map(commit -> OffsetBackups.progressAt(commit).next())
                        .filter(next -> next.belongsTo(end.getValue().topicId())
                                && next.offset() >= end.getValue().offset())
                        .isPresent());
    }
}
