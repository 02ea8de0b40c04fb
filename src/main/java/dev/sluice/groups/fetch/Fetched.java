package dev.sluice.groups.fetch;

import dev.sluice.position.Position;
import java.util.List;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * What a turn has brought. Close it to give its memory back.
 *
 * @param gone partitions of the request that no longer exist
 * @param full whether the turn ended because it had its bytes
 */
public record Fetched(List<Part> parts, Set<TopicPartition> gone, boolean full, Charge charge)
        implements AutoCloseable {

    /**
     * What came of one range.
     *
     * @param rewoundTo where the partition goes on, if it was created again or truncated; there are then no runs
     * @param end the range's, or a later one
     * @param complete whether there was nothing more to fetch
     */
    public record Part(
            FetchRequest.Range range,
            List<Run> runs,
            @Nullable Position rewoundTo,
            Position end,
            boolean complete) {}

    /**
     * Consecutive records, or none where only the position has moved.
     *
     * @param next past any transaction markers that follow the records
     * @param missed offsets that were deleted before they were read
     */
    public record Run(List<ConsumerRecord<byte[], byte[]>> records, Position next, long missed) {}

    @Override
    public void close() {
        charge.close();
    }
}
