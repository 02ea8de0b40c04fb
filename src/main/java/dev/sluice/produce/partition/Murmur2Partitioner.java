package dev.sluice.produce.partition;

import org.apache.kafka.clients.producer.internals.BuiltInPartitioner;

/** Places keys as Kafka's Java client does. */
public final class Murmur2Partitioner extends KeyPartitioner {
    @Override
    int partitionOf(Object key, byte[] keyBytes, int partitions) {
        return BuiltInPartitioner.partitionForKey(keyBytes, partitions);
    }
}
