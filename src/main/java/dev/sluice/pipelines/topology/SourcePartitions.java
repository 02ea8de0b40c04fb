package dev.sluice.pipelines.topology;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.sluice.position.Position;
import dev.sluice.position.PositionGuard;
import dev.sluice.position.Positions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.ClusterResourceListener;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;

/** The source partitions whose tasks run on one stream thread. Keeps their positions true, and bundles their records. */
final class SourcePartitions implements PositionGuard.Owner {
    private final Consumer<byte[], byte[]> consumer;
    private final PositionGuard guard;
    private final Map<TopicPartition, Source> sources = new HashMap<>();

    /** What is known of a partition, and what its pipelines have yet to hear. */
    private static final class Source {

        private long offset = Long.MAX_VALUE;
        private @Nullable Uuid announcedTopicId;
        private boolean rewound;
        private long missed;
    }

    SourcePartitions(Consumer<byte[], byte[]> consumer, Positions positions, String group) {
        this.consumer = consumer;
        guard = positions.guard("pipeline", group, consumer, this);
    }

    ClusterResourceListener metadataListener() {
        return guard;
    }

    /** Where a pipeline starts that has no place of its own: at the group's offset, or else at the start of the log. */
    long startOf(TopicPartition partition, boolean useCommitted) {
        OffsetAndMetadata committed =
                useCommitted ? consumer.committed(Set.of(partition)).get(partition) : null;
        return committed == null
                ? requireNonNull(consumer.beginningOffsets(Set.of(partition)).get(partition))
                : committed.offset();
    }

    /** Has the partition read from here at the latest. Safe while a task starts, as it is paused until then. */
    void readFrom(TopicPartition partition, Position position) {
        Source source = sources.computeIfAbsent(partition, same -> new Source());
        if (position.offset() < source.offset) {
            source.offset = position.offset();
            guard.follow(partition, position);
        }
    }

    void leave(TopicPartition partition) {
        sources.remove(partition);
        guard.forget(List.of(partition));
    }

    @Override
    public void rewound(TopicPartition partition, Position position) {
        Source source = requireNonNull(sources.get(partition));
        source.rewound = true;
        source.offset = position.offset();
    }

    @Override
    public void missed(TopicPartition partition, long offsets) {
        requireNonNull(sources.get(partition)).missed += offsets;
    }

    /** The records of other topics stay as they are. */
    ConsumerRecords<byte[], byte[]> bundle(ConsumerRecords<byte[], byte[]> polled) {
        ConsumerRecords<byte[], byte[]> checked = guard.check(polled);
        Map<TopicPartition, List<ConsumerRecord<byte[], byte[]>>> records =
                new HashMap<>(Maps.asMap(checked.partitions(), checked::records));
        Map<TopicPartition, OffsetAndMetadata> nextOffsets = new HashMap<>(checked.nextOffsets());
        sources.forEach((partition, source) -> guard.next(partition).ifPresent(next -> {
            List<Bundle> bundles = bundlesOf(source, checked.records(partition), next);
            if (!bundles.isEmpty()) {
                records.put(
                        partition,
                        bundles.stream()
                                .map(bundle -> bundle.carrier(partition))
                                .toList());
                nextOffsets.put(partition, new OffsetAndMetadata(next.offset()));
            }
        }));
        return new ConsumerRecords<>(records, nextOffsets);
    }

    private static List<Bundle> bundlesOf(Source source, List<ConsumerRecord<byte[], byte[]>> records, Position next) {
        List<Bundle> bundles = new ArrayList<>();
        if (source.rewound || source.missed > 0) {
            Position resumed = records.isEmpty() ? next : Bundle.positionOf(records.get(0), next.topicId());
            bundles.add(new Bundle(List.of(), resumed, new Bundle.Jump(source.rewound, source.offset, source.missed)));
        }
        if (!records.isEmpty()
                || next.offset() != source.offset
                || !next.topicId().equals(source.announcedTopicId)) {
            bundles.addAll(Bundle.pack(records, next));
        }
        source.offset = next.offset();
        source.announcedTopicId = next.topicId();
        source.rewound = false;
        source.missed = 0;
        return bundles;
    }
}
