package dev.sluice.produce.partition;

import java.util.zip.CRC32;

/** Places keys as librdkafka's default, {@code consistent_random}, does. */
public final class Crc32Partitioner extends KeyPartitioner {
    @Override
    int partitionOf(Object key, byte[] keyBytes, int partitions) {
        CRC32 checksum = new CRC32();
        checksum.update(keyBytes);
        return (int) (checksum.getValue() % partitions);
    }

    @Override
    boolean isKeyless(byte[] keyBytes) {
        return keyBytes.length == 0;
    }
}
