package dev.sluice.produce.partition;

import dev.sluice.internals.DefaultPartitioning;

/** Places keys as Kafka's Java client does. */
public class Murmur2Partitioner extends KeyPartitioner {
    @Override
    int partitionOf(Object key, byte[] keyBytes, int partitions) {
        return DefaultPartitioning.partitionOf(keyBytes, partitions);
    }
}
