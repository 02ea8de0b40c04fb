package dev.sluice.pipelines.topology;

import dev.sluice.position.Position;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;

/**
 * Consecutive records of a partition, which Streams takes for one. What it does for each record costs more than most
 * pipelines' work. They ride as a header of a carrier record, which Streams passes on untouched.
 *
 * <p>A batch may have no records. It then tells of a move of the consumer, which is so committed in order with them.
 *
 * @param next where the partition goes on after this batch
 * @param missed how many offsets were deleted before the consumer came to them
 * @param backlog whether the consumer was far behind when it polled
 */
public record InputBatch(List<ConsumerRecord<byte[], byte[]>> records, Position next, long missed, boolean backlog)
        implements Header {
    /** Streams commits only between batches. */
    static final int BYTES = 256 << 10;

    static final String KEY = "sluice.input-batch";
    private static final int RECORD_OVERHEAD = 50;
    private static final byte[] NOTHING = {};

    /** Gives at least one batch. */
    public List<InputBatch> split() {
        List<InputBatch> batches = new ArrayList<>();
        int start = 0;
        long bytes = 0;
        for (int end = 1; end < records.size(); end++) {
            bytes += RECORD_OVERHEAD + records.get(end - 1).serializedValueSize();
            if (bytes >= BYTES) {
                ConsumerRecord<?, ?> following = records.get(end);
                batches.add(new InputBatch(
                        records.subList(start, end),
                        new Position(next.topicId(), following.offset(), following.leaderEpoch()),
                        start == 0 ? missed : 0,
                        backlog));
                start = end;
                bytes = 0;
            }
        }
        batches.add(new InputBatch(records.subList(start, records.size()), next, start == 0 ? missed : 0, backlog));
        return batches;
    }

    /** It stands where its first record does, as Streams commits the offset of the next record that it holds. */
    public ConsumerRecord<byte[], byte[]> carrier(TopicPartition partition) {
        long offset = records.isEmpty() ? next.offset() : records.get(0).offset();
        ConsumerRecord<byte[], byte[]> carrier =
                new ConsumerRecord<>(partition.topic(), partition.partition(), offset, null, NOTHING);
        carrier.headers().add(this);
        return carrier;
    }

    @Override
    public String key() {
        return KEY;
    }

    @Override
    public byte[] value() {
        return NOTHING;
    }

    /** Streams logs a failed record's headers, and these are users' records. */
    @Override
    public String toString() {
        return records.size() + " records";
    }
}
