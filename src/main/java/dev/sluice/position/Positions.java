package dev.sluice.position;

import com.google.common.collect.Maps;
import dev.sluice.cluster.KafkaProblems;
import dev.sluice.cluster.TopicDirectory;
import dev.sluice.cluster.TopicInfo;
import dev.sluice.problem.ErrorCode;
import io.micrometer.core.instrument.MeterRegistry;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.ListOffsetsResult;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.jboss.logging.Logger;

/** Makes {@link PositionGuard}s, answers their questions about topics, and logs and counts what they find. */
@Singleton
public class Positions {
    private static final Logger LOG = Logger.getLogger(Positions.class);
    private static final String SUBJECT = "a topic that is being consumed";

    private final Admin admin;
    private final TopicDirectory topics;
    private final MeterRegistry meters;

    Positions(Admin admin, TopicDirectory topics, MeterRegistry meters) {
        this.admin = admin;
        this.topics = topics;
        this.meters = meters;
    }

    /** The kind labels the metrics: {@code group}, {@code listener} or {@code pipeline}. */
    public PositionGuard guard(String kind, String group, Consumer<?, ?> consumer, PositionGuard.Owner owner) {
        return new PositionGuard(this, consumer, new PositionGuard.Owner() {
            @Override
            public void rewound(TopicPartition partition, Position position) {
                LOG.warnf(
                        "Partition %s was created again or truncated, so %s goes on from offset %d",
                        partition, KafkaProblems.group(group), position.offset());
                meters.counter("sluice.consumer.rewinds", "consumer", kind).increment();
                owner.rewound(partition, position);
            }

            @Override
            public void missed(TopicPartition partition, long offsets) {
                LOG.warnf(
                        "%d offsets of partition %s were deleted before %s had read them",
                        offsets, partition, KafkaProblems.group(group));
                meters.counter("sluice.consumer.missed", "consumer", kind).increment((double) offsets);
                owner.missed(partition, offsets);
            }

            @Override
            public void stuck(Set<TopicPartition> partitions) {
                LOG.warnf(
                        "A consumer of %s has lost track of the leaders of %s, and starts afresh",
                        KafkaProblems.group(group), partitions);
                meters.counter("sluice.consumer.stalls", "consumer", kind).increment();
                owner.stuck(partitions);
            }
        });
    }

    /** Blocks. Topics that do not exist are left out. */
    Map<String, Uuid> currentIds(Set<String> names) {
        Map<String, Uuid> ids = new HashMap<>();
        admin.describeTopics(names)
                .topicNameValues()
                .forEach((name, call) -> KafkaProblems.unless(ErrorCode.TOPIC_NOT_FOUND, call, SUBJECT)
                        .ifPresent(topic -> ids.put(name, topic.topicId())));
        return ids;
    }

    /** Shared with other guards, and so possibly out of date. */
    CompletableFuture<Optional<Uuid>> recentId(String topic) {
        return topics.find(topic)
                .handle((found, failure) -> Optional.ofNullable(found).map(TopicInfo::id));
    }

    /** Up to the first open transaction. Each is answered by itself, so one broker's outage hides no other's. */
    Map<TopicPartition, CompletableFuture<Long>> logEnds(Set<TopicPartition> partitions) {
        if (partitions.isEmpty()) {
            return Map.of();
        }
        ListOffsetsResult ends = admin.listOffsets(
                Maps.toMap(partitions, partition -> OffsetSpec.latest()),
                new ListOffsetsOptions(IsolationLevel.READ_COMMITTED));
        return Maps.toMap(
                partitions,
                partition -> KafkaProblems.later(ends.partitionResult(partition), SUBJECT)
                        .thenApply(ListOffsetsResult.ListOffsetsResultInfo::offset));
    }

    CompletableFuture<Map<TopicPartition, Long>> logStarts(Set<TopicPartition> partitions) {
        return KafkaProblems.later(
                        admin.listOffsets(Maps.toMap(partitions, partition -> OffsetSpec.earliest()))
                                .all(),
                        SUBJECT)
                .thenApply(found ->
                        Map.copyOf(Maps.transformValues(found, ListOffsetsResult.ListOffsetsResultInfo::offset)));
    }
}
