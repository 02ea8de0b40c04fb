package dev.sluice.pipelines.store;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where one partition's rows are kept, under {@link RowKeys}. */
public interface Rows {

    /** Null for each missing key. Need not see what awaits {@link #apply}. */
    List<byte @Nullable []> getAll(List<byte[]> keys);

    void put(byte[] key, byte[] stored);

    default void apply() {}

    /** Deletes the windows that start before a time, and gives the start of the oldest that is kept. */
    long expireBefore(long start);
}
