package dev.sluice.internals;

import org.apache.kafka.clients.producer.internals.BuiltInPartitioner;

/** Where Kafka's producer puts a key. Since 4.0 no public {@code Partitioner} does the same. */
public final class DefaultPartitioning {
    private DefaultPartitioning() {}

    public static int partitionOf(byte[] key, int partitions) {
        return BuiltInPartitioner.partitionForKey(key, partitions);
    }
}
