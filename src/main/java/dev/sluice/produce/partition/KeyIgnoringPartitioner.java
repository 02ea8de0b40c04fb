package dev.sluice.produce.partition;

/** Places every record as one without a key, for {@code partitioner.ignore.keys}. */
public final class KeyIgnoringPartitioner extends Murmur2Partitioner {
    @Override
    boolean isKeyless(byte[] keyBytes) {
        return true;
    }
}
