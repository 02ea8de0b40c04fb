package dev.sluice.produce.partition;

import java.util.zip.CRC32;
import org.apache.kafka.clients.producer.RoundRobinPartitioner;

/** The partitioners that a request or a setting can name. */
public enum BuiltInPartitioners {
    MURMUR2,
    CRC32,
    HASHCODE,
    MODULO,
    ROUND_ROBIN;

    public Placement create() {
        return switch (this) {
            case MURMUR2 -> new Placement(new Murmur2Partitioner(), Placement.Sees.BYTES);
            case CRC32 -> new Placement(new Crc32Partitioner(), Placement.Sees.BYTES);
            case HASHCODE -> new Placement(new HashCodePartitioner(), Placement.Sees.KEY_OBJECT);
            case MODULO -> new Placement(new ModuloPartitioner(), Placement.Sees.KEY_OBJECT);
            case ROUND_ROBIN -> new Placement(new RoundRobinPartitioner(), Placement.Sees.BYTES);
        };
    }
}
