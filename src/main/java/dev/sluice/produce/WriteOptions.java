package dev.sluice.produce;

import dev.sluice.problem.Parameters;
import dev.sluice.record.Formats;
import org.jspecify.annotations.Nullable;

/**
 * How one request wants its records written.
 *
 * @param partition for the records that name none
 */
record WriteOptions(
        String topic,
        Mode mode,
        boolean atomic,
        Formats formats,
        @Nullable String partitioner,
        @Nullable Integer partition,
        TraceContext trace) {

    enum Mode {
        SYNC,
        CALLBACK,
        ASYNC
    }

    static @Nullable Integer partitionOf(@Nullable String text) {
        return text == null ? null : Parameters.integer("partition", text, 0, 0, Integer.MAX_VALUE);
    }
}
