package dev.sluice.read;

import dev.sluice.record.Formats;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a read or a tail asks for.
 *
 * @param cursor comes before the start and the partitions
 * @param partitions empty for all
 * @param atOnce whether Sluice itself goes on from a page that it has just read
 */
record Query(
        String topic,
        @Nullable Cursor cursor,
        Start start,
        Set<Integer> partitions,
        Formats formats,
        RecordFilter filter,
        boolean atOnce) {

    boolean mayBlock() {
        return formats.key().mayBlock() || formats.value().mayBlock();
    }

    Query from(Cursor next) {
        return new Query(topic, next, start, partitions, formats, filter, false);
    }

    Query atOnceFrom(Cursor next) {
        return new Query(topic, next, start, partitions, formats, filter, true);
    }
}
