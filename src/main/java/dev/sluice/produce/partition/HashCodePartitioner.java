package dev.sluice.produce.partition;

import java.util.Arrays;
import org.apache.kafka.common.utils.Utils;

/** Places keys as Kafka 0.8.2 did: by the hash code of the key object, or of the contents of a byte array. */
public final class HashCodePartitioner extends KeyPartitioner {
    @Override
    int partitionOf(Object key, byte[] keyBytes, int partitions) {
        return Utils.abs(key instanceof byte[] bytes ? Arrays.hashCode(bytes) : key.hashCode()) % partitions;
    }
}
