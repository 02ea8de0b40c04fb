package dev.sluice.groups.fetch;

import dev.sluice.position.Position;
import java.util.List;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * What one turn should fetch.
 *
 * @param reader the same for all turns that continue one another
 * @param group for the log
 * @param ranges the first is served first, and later ones may be left for another turn
 * @param bytes the turn ends once it has so many
 */
public record FetchRequest(String reader, String group, String accountName, List<Range> ranges, int bytes) {

    /**
     * What is left to fetch of one partition.
     *
     * @param from null for the start of the log
     * @param end as it was last seen, with the epoch of the partition's leader
     */
    public record Range(TopicPartition partition, @Nullable Position from, Position end) {}
}
