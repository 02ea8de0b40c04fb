package dev.sluice.pipelines.queries;

import com.google.common.primitives.Longs;
import dev.sluice.pipelines.store.Row;

/** A word and how often it was seen. */
public record Count(String word, long count) {

    static Count of(Row row) {
        return new Count(row.keyText(), Longs.fromByteArray(row.stored()));
    }
}
