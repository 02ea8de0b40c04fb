package dev.sluice.produce.partition;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.kafka.clients.producer.Partitioner;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.PartitionInfo;
import org.jspecify.annotations.Nullable;

/**
 * A Kafka partitioner that places a record by its key. Records without one stay on a partition for a run, which keeps
 * batches full, and successive runs visit every available partition.
 */
abstract class KeyPartitioner implements Partitioner {
    /** The Java client's default batch. */
    private static final int RUN_BYTES = 16 * 1024;

    private static final int RECORD_OVERHEAD = 12;
    /** A pause ends a run too: the batch has left by then, and a trickle of records should also spread. */
    private static final long PAUSE_MILLIS = 20;

    private final Cache<String, Run> runs =
            Caffeine.newBuilder().maximumSize(10_000).executor(Runnable::run).build();
    private volatile Run latest = new Run("");

    /** The key is a {@code Long}, a {@code String} or the bytes themselves. */
    abstract int partitionOf(Object key, byte[] keyBytes, int partitions);

    boolean isKeyless(byte[] keyBytes) {
        return false;
    }

    @Override
    public final int partition(
            String topic,
            @Nullable Object key,
            byte @Nullable [] keyBytes,
            @Nullable Object value,
            byte @Nullable [] valueBytes,
            Cluster cluster) {
        if (keyBytes != null && !isKeyless(keyBytes)) {
            return partitionOf(
                    key == null ? keyBytes : key,
                    keyBytes,
                    cluster.partitionsForTopic(topic).size());
        }
        Run run = latest;
        if (!run.topic.equals(topic)) {
            run = runs.get(topic, Run::new);
            latest = run;
        }
        return run.place(valueBytes == null ? 0 : valueBytes.length, cluster);
    }

    @Override
    public void configure(Map<String, ?> settings) {
        // There are none.
    }

    @Override
    public void close() {
        // Nothing is held open.
    }

    private static final class Run {
        private final String topic;
        private int turn = ThreadLocalRandom.current().nextInt(1 << 16);
        private long bytes;
        private long lastMillis;
        private @Nullable Cluster layout;
        private List<PartitionInfo> candidates = List.of();

        Run(String topic) {
            this.topic = topic;
        }

        @SuppressWarnings("ReferenceEquality") // Comparing the contents for each record would cost more than it saves.
        synchronized int place(int size, Cluster cluster) {
            if (cluster != layout) {
                List<PartitionInfo> available = cluster.availablePartitionsForTopic(topic);
                candidates = available.isEmpty() ? cluster.partitionsForTopic(topic) : available;
                layout = cluster;
            }
            long now = System.currentTimeMillis();
            if (bytes >= RUN_BYTES || now - lastMillis > PAUSE_MILLIS) {
                turn = (turn + 1) % candidates.size();
                bytes = 0;
            }
            lastMillis = now;
            bytes += size + RECORD_OVERHEAD;
            return candidates.get(turn % candidates.size()).partition();
        }
    }
}
