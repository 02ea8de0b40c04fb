package dev.sluice.pipelines.clients;

import static java.util.Objects.requireNonNull;

import dev.sluice.pipelines.topology.InputBatch;
import dev.sluice.position.Position;
import dev.sluice.position.PositionGuard;
import dev.sluice.position.Positions;
import java.util.Collection;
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
import org.jspecify.annotations.Nullable;

/** The partitions whose tasks run on one stream thread. Keeps their positions true, and packs their records in batches. */
final class InputPartitions implements PositionGuard.Owner {
    private static final long BACKLOG_RECORDS = 20_000;

    private final Consumer<byte[], byte[]> consumer;
    private final PositionGuard guard;
    private final Map<TopicPartition, Input> inputs = new HashMap<>();

    /** What a partition's task knows, and what it has yet to hear. */
    private static final class Input {
        private @Nullable Position start;
        private boolean followed;
        private @Nullable Position announced;
        private long missed;
    }

    InputPartitions(Consumer<byte[], byte[]> consumer, Positions positions, String group) {
        this.consumer = consumer;
        guard = positions.guard("pipeline", group, consumer, this);
    }

    ClusterResourceListener metadataListener() {
        return guard;
    }

    /** A task starts here, or without a position at the start of the log. */
    void start(TopicPartition partition, @Nullable Position position) {
        guard.forget(List.of(partition));
        Input input = new Input();
        input.start = position;
        inputs.put(partition, input);
    }

    /** Comes before a poll, and so after the moves that Streams makes when it starts a task. */
    void moveToStarts() {
        inputs.forEach((partition, input) -> {
            if (!input.followed) {
                input.followed = true;
                guard.follow(partition, input.start);
            }
        });
    }

    void leave(Collection<TopicPartition> partitions) {
        inputs.keySet().removeAll(partitions);
        guard.forget(partitions);
    }

    /** The next batch tells where the partition goes on. */
    @Override
    public void rewound(TopicPartition partition, Position position) {}

    @Override
    public void missed(TopicPartition partition, long offsets) {
        requireNonNull(inputs.get(partition)).missed += offsets;
    }

    ConsumerRecords<byte[], byte[]> pack(ConsumerRecords<byte[], byte[]> polled) {
        if (!inputs.keySet().containsAll(polled.partitions())) {
            throw new IllegalStateException("Streams has started a task without asking for its committed offsets");
        }
        ConsumerRecords<byte[], byte[]> checked = guard.check(polled);
        // Streams takes no records for a task that is not running, and pauses its partitions.
        Set<TopicPartition> paused = consumer.paused();
        boolean backlog = !checked.isEmpty() && hasBacklog(paused);
        Map<TopicPartition, List<ConsumerRecord<byte[], byte[]>>> carriers = new HashMap<>();
        Map<TopicPartition, OffsetAndMetadata> nextOffsets = new HashMap<>();
        inputs.forEach((partition, input) -> guard.next(partition).ifPresent(next -> {
            List<ConsumerRecord<byte[], byte[]>> records = checked.records(partition);
            if (!records.isEmpty()
                    || (!paused.contains(partition) && (input.missed > 0 || !next.equals(input.announced)))) {
                carriers.put(
                        partition,
                        new InputBatch(records, next, input.missed, backlog)
                                .split().stream()
                                        .map(batch -> batch.carrier(partition))
                                        .toList());
                nextOffsets.put(partition, new OffsetAndMetadata(next.offset()));
                input.announced = next;
                input.missed = 0;
            }
        }));
        return new ConsumerRecords<>(carriers, nextOffsets);
    }

    private boolean hasBacklog(Set<TopicPartition> paused) {
        return inputs.keySet().stream()
                        .filter(partition -> !paused.contains(partition))
                        .mapToLong(partition -> consumer.currentLag(partition).orElse(0))
                        .sum()
                > BACKLOG_RECORDS;
    }
}
