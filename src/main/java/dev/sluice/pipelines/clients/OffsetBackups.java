package dev.sluice.pipelines.clients;

import static java.util.Objects.requireNonNull;

import dev.sluice.cluster.ClientSettings;
import dev.sluice.cluster.KafkaProblems;
import dev.sluice.cluster.TopicLog;
import dev.sluice.definitions.Definitions;
import dev.sluice.internals.CommitMetadata;
import dev.sluice.pipelines.definition.Generation;
import dev.sluice.pipelines.definition.Pipelines;
import dev.sluice.pipelines.steps.Progress;
import dev.sluice.pipelines.topology.OffsetRecords;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import jakarta.inject.Singleton;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/** Finds a generation's place where its group has no offsets. Calls block, and throw a {@link Problem}. */
@Singleton
public record OffsetBackups(Admin admin, ClientSettings clients, Definitions definitions, Pipelines pipelines) {
    public static Progress progressAt(OffsetAndMetadata commit) {
        return Progress.read(CommitMetadata.of(commit)::get).orElseGet(() -> Progress.at(commit.offset()));
    }

    public Map<TopicPartition, Progress> read(Generation generation) {
        TopicPartition partition = new TopicPartition(generation.offsetsTopic(), 0);
        String subject = KafkaProblems.topic(partition.topic());
        long end = requireNonNull(KafkaProblems.await(
                                admin.listOffsets(Map.of(partition, OffsetSpec.latest()))
                                        .all(),
                                subject)
                        .get(partition))
                .offset();
        if (end == 0) {
            return Map.of();
        }
        try (TopicLog log = new TopicLog(partition.topic(), clients)) {
            return OffsetRecords.read(log);
        } catch (KafkaException failure) {
            throw KafkaProblems.of(failure, subject);
        }
    }

    /** A replica that has missed a delete or a rebuild finds no offsets either, and must not start over. */
    Map<TopicPartition, Progress> readToResume(Generation generation) {
        definitions.refresh();
        if (pipelines.isRetired(generation)) {
            throw new Problem(ErrorCode.PIPELINE_UNAVAILABLE, "The pipeline has been deleted or rebuilt");
        }
        return read(generation);
    }
}
