package dev.sluice.pipelines.store;

import org.jspecify.annotations.Nullable;

/** Where one partition's rows are kept, under {@link RowKeys}. */
public interface Rows {

    /** Null for a missing key. Need not see what awaits {@link #apply}. */
    byte @Nullable [] get(byte[] key);

    void put(byte[] key, byte[] stored);

    default void apply() {}

    /** Deletes the windows that start before a time, and gives the start of the oldest that is kept. */
    long expireBefore(long start);
}
