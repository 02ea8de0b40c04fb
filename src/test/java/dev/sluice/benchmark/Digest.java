package dev.sluice.benchmark;

import com.google.common.hash.Hashing;

/** Stands for values in any order, in a form that is cheap to compare and to print. */
final class Digest {
    private long records;
    private long hash;

    /** Mixes each hash code, as a plain sum would miss two records that have swapped a field. */
    void add(int hashCode) {
        records++;
        hash += Hashing.murmur3_32_fixed().hashInt(hashCode).asInt();
    }

    long records() {
        return records;
    }

    @Override
    public String toString() {
        return records + " records, hash " + hash;
    }
}
