package dev.sluice.pipelines.topology;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import dev.sluice.cluster.BoundedConsumer;
import dev.sluice.memory.Budget;
import dev.sluice.position.Positions;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/** A stream thread's main consumer, which makes {@link Bundle}s and tells its {@link Worker} of commits. */
final class WorkerConsumer extends BoundedConsumer {
    /** The fetch, the record, and its copy in the producer. */
    private static final int COPIES = 3;

    /** Well within a transaction's timeout. */
    private static final Duration TURN_TIMEOUT = Duration.ofSeconds(2);

    private final Worker worker;
    private final Budget.Share largeRecords;
    private final long pollBytes;
    private volatile long polledAt = System.nanoTime();
    private volatile boolean closed;

    WorkerConsumer(Map<String, Object> settings, Positions positions, PipelineMemory memory) {
        super(
                Maps.filterValues(settings, Objects::nonNull),
                Integer.parseInt(String.valueOf(settings.get(ConsumerConfig.MAX_POLL_RECORDS_CONFIG))),
                memory.pollBytes());
        SourcePartitions sources =
                new SourcePartitions(this, positions, String.valueOf(settings.get(ConsumerConfig.GROUP_ID_CONFIG)));
        onMetadataUpdate(sources.metadataListener());
        worker = new Worker(this, sources);
        largeRecords = memory.newLargeRecordShare();
        pollBytes = memory.pollBytes();
    }

    @Override
    public ConsumerRecords<byte[], byte[]> poll(Duration timeout) {
        polledAt = System.nanoTime();
        worker.adoptThread();
        largeRecords.shrinkTo(0);
        ConsumerRecords<byte[], byte[]> polled = super.poll(timeout);
        takeTurnIfLarge(polled);
        return worker.sources().bundle(polled);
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

    /** How Streams commits when exactly-once is turned off. */
    @Override
    public void commitSync(Map<TopicPartition, OffsetAndMetadata> offsets) {
        super.commitSync(offsets);
        worker.committed();
    }

    @Override
    public void close(CloseOptions options) {
        closed = true;
        largeRecords.shrinkTo(0);
        super.close(options);
    }

    /** For any thread, like the next. */
    boolean isClosed() {
        return closed;
    }

    boolean hasPolledWithin(Duration time) {
        return System.nanoTime() - polledAt < time.toNanos();
    }
}
