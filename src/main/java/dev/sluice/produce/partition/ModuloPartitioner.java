package dev.sluice.produce.partition;

import com.google.common.primitives.Longs;

/** Places a numeric key at its remainder, which is never negative. */
public final class ModuloPartitioner extends KeyPartitioner {
    @Override
    int partitionOf(Object key, byte[] keyBytes, int partitions) {
        Long number = Longs.tryParse(key.toString());
        if (number == null) {
            throw new IllegalArgumentException("modulo needs a key that is a whole number of at most 64 bits");
        }
        return Math.floorMod(number, partitions);
    }
}
