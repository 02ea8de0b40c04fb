package dev.sluice.topics;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.jspecify.annotations.Nullable;

/**
 * A row of the topic list.
 *
 * @param records the span of its offsets, which counts transaction markers and compacted records too
 * @param size bytes on disk, of one replica
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record TopicSummary(
        String name,
        int partitions,
        int replicationFactor,
        boolean internal,
        @Nullable Long records,
        @Nullable Long size) {}
