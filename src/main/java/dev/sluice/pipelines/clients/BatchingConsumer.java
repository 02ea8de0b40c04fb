package dev.sluice.pipelines.clients;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import dev.sluice.cluster.BoundedConsumer;
import dev.sluice.internals.CommitMetadata;
import dev.sluice.memory.Budget;
import dev.sluice.pipelines.definition.Pipeline;
import dev.sluice.pipelines.steps.Progress;
import dev.sluice.position.Positions;
import dev.sluice.problem.Problem;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;

/** A stream thread's main consumer. It starts each task where its {@link Progress} stands, and hands Streams batches. */
final class BatchingConsumer extends BoundedConsumer {
    /** The fetch, the record, and its copy in the producer. */
    private static final int COPIES = 3;

    /** Well within a transaction's timeout. */
    private static final Duration TURN_TIMEOUT = Duration.ofSeconds(2);

    private static final Duration IDLE_AFTER = Duration.ofSeconds(10);
    /** A record ends a poll at once. Short polls only serve commits and restores, which an idle thread has none of. */
    private static final Duration IDLE_POLL = Duration.ofSeconds(1);

    /** Each look at the positions costs calls for each topic. */
    private static final Duration IDLE_CHECK = Duration.ofSeconds(5);

    private final Pipeline pipeline;
    private final OffsetBackups backups;
    private final InputPartitions inputs;
    private final Budget.Share largeRecords;
    private final long pollBytes;
    private volatile long polledAt = System.nanoTime();
    private volatile long busyAt = System.nanoTime();
    private volatile boolean closed;
    private long checkedAt = System.nanoTime();

    BatchingConsumer(
            Map<String, Object> settings,
            Pipeline pipeline,
            ThreadMemory memory,
            Positions positions,
            OffsetBackups backups) {
        super(
                Maps.filterValues(settings, Objects::nonNull),
                Integer.parseInt(String.valueOf(settings.get(ConsumerConfig.MAX_POLL_RECORDS_CONFIG))),
                memory.pollBytes());
        this.pipeline = pipeline;
        this.backups = backups;
        inputs = new InputPartitions(this, positions, pipeline.generation().group());
        onMetadataUpdate(inputs.metadataListener());
        largeRecords = memory.largeRecords().share("pipelines");
        pollBytes = memory.pollBytes();
    }

    @Override
    public void subscribe(Collection<String> topics, ConsumerRebalanceListener streams) {
        super.subscribe(topics, new ConsumerRebalanceListener() {
            @Override
            public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
                busyAt = System.nanoTime();
                streams.onPartitionsAssigned(partitions);
            }

            @Override
            public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
                inputs.leave(partitions);
                streams.onPartitionsRevoked(partitions);
            }

            @Override
            public void onPartitionsLost(Collection<TopicPartition> partitions) {
                inputs.leave(partitions);
                streams.onPartitionsLost(partitions);
            }
        });
    }

    /** Streams asks whenever it starts a task, and tries again after a timeout. */
    @Override
    public Map<TopicPartition, OffsetAndMetadata> committed(Set<TopicPartition> partitions) {
        Map<TopicPartition, OffsetAndMetadata> commits = new HashMap<>(super.committed(partitions));
        if (partitions.stream().anyMatch(partition -> commits.get(partition) == null)) {
            Maps.filterKeys(backup(), partitions::contains)
                    .forEach((partition, progress) -> commits.putIfAbsent(
                            partition, CommitMetadata.commit(progress.next().offset(), progress.toNumbers())));
        }
        for (TopicPartition partition : partitions) {
            OffsetAndMetadata commit = commits.get(partition);
            inputs.start(
                    partition,
                    commit == null ? null : OffsetBackups.progressAt(commit).next());
        }
        busyAt = System.nanoTime();
        return commits;
    }

    private Map<TopicPartition, Progress> backup() {
        try {
            return backups.readToResume(pipeline.generation());
        } catch (Problem unavailable) {
            throw new TimeoutException(unavailable.detail(), unavailable);
        }
    }

    /** A paused pipeline with rows still runs, to answer queries, but takes nothing from its source. */
    @Override
    public void resume(Collection<TopicPartition> partitions) {
        super.resume(
                pipeline.enabled()
                        ? partitions
                        : partitions.stream()
                                .filter(partition -> !partition.topic().equals(pipeline.source()))
                                .toList());
    }

    @Override
    public ConsumerRecords<byte[], byte[]> poll(Duration timeout) {
        polledAt = System.nanoTime();
        largeRecords.shrinkTo(0);
        inputs.moveToStarts();
        boolean idle = !timeout.isZero() && !wasBusyWithin(IDLE_AFTER);
        ConsumerRecords<byte[], byte[]> polled = super.poll(idle ? Comparators.max(timeout, IDLE_POLL) : timeout);
        if (idle && polled.nextOffsets().isEmpty() && polledAt - checkedAt < IDLE_CHECK.toNanos()) {
            return polled;
        }
        checkedAt = polledAt;
        takeTurnIfLarge(polled);
        ConsumerRecords<byte[], byte[]> batches = inputs.pack(polled);
        if (!batches.isEmpty()) {
            busyAt = System.nanoTime();
        }
        return batches;
    }

    /** A poll ends with the record that passes its limit, however large that is. */
    private void takeTurnIfLarge(ConsumerRecords<byte[], byte[]> polled) {
        long largest = polled.partitions().stream()
                .mapToLong(partition -> requireNonNull(Iterables.getLast(polled.records(partition)))
                        .serializedValueSize())
                .max()
                .orElse(0);
        if (largest > 2 * pollBytes
                && !largeRecords.growTo(COPIES * largest, TURN_TIMEOUT).join()) {
            largeRecords.overdrawTo(COPIES * largest);
        }
    }

    /** Also after a failure, where Streams would have its successor wait for the session to end. */
    @Override
    public void close(CloseOptions options) {
        closed = true;
        largeRecords.shrinkTo(0);
        super.close(options.withGroupMembershipOperation(CloseOptions.GroupMembershipOperation.LEAVE_GROUP));
    }

    /** For any thread, like the next two. */
    boolean isClosed() {
        return closed;
    }

    boolean hasPolledWithin(Duration time) {
        return System.nanoTime() - polledAt < time.toNanos();
    }

    boolean wasBusyWithin(Duration time) {
        return System.nanoTime() - busyAt < time.toNanos();
    }
}
