package dev.sluice.topics;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A topic in full.
 *
 * @param overrides the names of the configs that are set on the topic itself
 */
public record TopicDetails(
        String name,
        String id,
        boolean internal,
        Map<String, String> configs,
        Set<String> overrides,
        List<Partition> partitions) {

    /** What only a partition's leader knows is null while it has none. */
    public record Partition(
            int partition,
            @Nullable Integer leader,
            List<Integer> replicas,
            List<Integer> inSyncReplicas,
            @Nullable Long firstOffset,
            @Nullable Long endOffset,
            @Nullable Long size) {}
}
