package dev.sluice.read;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.base.Preconditions;
import dev.sluice.cluster.KafkaProblems;
import dev.sluice.cluster.TopicInfo;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.zip.CRC32;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.ByteUtils;

/**
 * The next offset in each partition that a reader follows. It is all the state that a read has, and it grants nothing.
 * Mutable, for the sake of tails, which spell it once a record.
 */
final class Cursor {
    private static final byte VERSION = 1;
    private static final long NOT_FOLLOWED = -1;
    private static final int HEAD_BYTES = 2 + 2 * Long.BYTES;
    private static final int LONGEST_VARLONG = 10;

    private final String topic;
    private final Uuid topicId;
    private final boolean wholeTopic;
    private final long[] offsets;

    private Cursor(String topic, Uuid topicId, boolean wholeTopic, long[] offsets) {
        this.topic = topic;
        this.topicId = topicId;
        this.wholeTopic = wholeTopic;
        this.offsets = offsets;
    }

    /** A cursor on the whole topic also follows the partitions that are added later. */
    static Cursor of(TopicInfo topic, boolean wholeTopic, Map<TopicPartition, Long> starts) {
        long[] offsets = new long[topic.partitions()];
        Arrays.fill(offsets, NOT_FOLLOWED);
        starts.forEach((partition, offset) -> offsets[partition.partition()] = offset);
        return new Cursor(topic.name(), topic.id(), wholeTopic, offsets);
    }

    static Cursor parse(String topic, String text) {
        try {
            ByteBuffer bytes = ByteBuffer.wrap(Base64.getUrlDecoder().decode(text));
            int checked = bytes.limit() - Integer.BYTES;
            Preconditions.checkArgument(
                    checked > HEAD_BYTES && bytes.getInt(checked) == checksum(topic, bytes.array(), checked));
            Preconditions.checkArgument(bytes.limit(checked).get() == VERSION);
            boolean wholeTopic = bytes.get() != 0;
            Uuid topicId = new Uuid(bytes.getLong(), bytes.getLong());
            LongStream.Builder offsets = LongStream.builder();
            while (bytes.hasRemaining()) {
                offsets.add(Math.max(NOT_FOLLOWED, ByteUtils.readVarlong(bytes)));
            }
            return new Cursor(topic, topicId, wholeTopic, offsets.build().toArray());
        } catch (IllegalArgumentException | BufferUnderflowException malformed) {
            throw new Problem(
                    ErrorCode.INVALID_CURSOR,
                    "The cursor is not one that a read of " + KafkaProblems.topic(topic) + " gave");
        }
    }

    /** URL-safe ASCII. */
    byte[] spell() {
        ByteBuffer bytes = ByteBuffer.allocate(HEAD_BYTES + LONGEST_VARLONG * offsets.length + Integer.BYTES);
        bytes.put(VERSION).put((byte) (wholeTopic ? 1 : 0));
        bytes.putLong(topicId.getMostSignificantBits()).putLong(topicId.getLeastSignificantBits());
        for (long offset : offsets) {
            ByteUtils.writeVarlong(offset, bytes);
        }
        bytes.putInt(checksum(topic, bytes.array(), bytes.position()));
        return Base64.getUrlEncoder().withoutPadding().encode(Arrays.copyOf(bytes.array(), bytes.position()));
    }

    /** A cursor that was cut short, or belongs to another topic, must not read from a wrong place. */
    private static int checksum(String topic, byte[] bytes, int length) {
        CRC32 checksum = new CRC32();
        checksum.update(bytes, 0, length);
        return (int) checksum.getValue() ^ topic.hashCode();
    }

    /** A copy for the topic as it is now. */
    Cursor on(TopicInfo now) {
        requireTopic(now);
        return widenedTo(now.partitions());
    }

    void requireTopic(TopicInfo now) {
        if (!belongsTo(now.id()) || offsets.length > now.partitions()) {
            throw new Problem(
                    ErrorCode.CURSOR_EXPIRED,
                    "The " + KafkaProblems.topic(topic)
                            + " was deleted and created again after this cursor; start with from=");
        }
    }

    boolean belongsTo(Uuid id) {
        return topicId.equals(id);
    }

    /** Present if the cursor is past this end of a log, so that it would miss the records that take the lost ones' place. */
    Optional<Problem> pastEnd(TopicPartition partition, long end) {
        int number = partition.partition();
        return follows(number) && offsets[number] > end
                ? Optional.of(new Problem(
                        ErrorCode.CURSOR_EXPIRED,
                        "Partition " + number + " of " + KafkaProblems.topic(topic) + " was truncated to offset " + end
                                + " or less, and this cursor is at " + offsets[number] + "; start with from="))
                : Optional.empty();
    }

    void requireWithin(TopicPartition partition, long end) {
        pastEnd(partition, end).ifPresent(problem -> {
            throw problem;
        });
    }

    /** A copy for so many partitions, which are no fewer than it has. */
    Cursor widenedTo(int partitions) {
        long[] grown = Arrays.copyOf(offsets, partitions);
        Arrays.fill(grown, offsets.length, grown.length, wholeTopic ? 0 : NOT_FOLLOWED);
        return new Cursor(topic, topicId, wholeTopic, grown);
    }

    /** A cursor on one partition of the same topic. */
    Cursor only(int partition, long offset) {
        long[] one = new long[offsets.length];
        Arrays.fill(one, NOT_FOLLOWED);
        one[partition] = offset;
        return new Cursor(topic, topicId, false, one);
    }

    Cursor copy() {
        return new Cursor(topic, topicId, wholeTopic, offsets.clone());
    }

    int width() {
        return offsets.length;
    }

    List<TopicPartition> partitions() {
        return IntStream.range(0, offsets.length)
                .filter(this::follows)
                .mapToObj(partition -> new TopicPartition(topic, partition))
                .toList();
    }

    boolean follows(int partition) {
        return partition < offsets.length && offsets[partition] != NOT_FOLLOWED;
    }

    long offset(int partition) {
        return offsets[partition];
    }

    /** Whether the partition has, below this offset, something that is still to be read. */
    boolean isBefore(int partition, long offset) {
        return partition < offsets.length
                ? follows(partition) && offsets[partition] < offset
                : wholeTopic && offset > 0;
    }

    boolean isBefore(Map<Integer, Long> heads) {
        return heads.entrySet().stream().anyMatch(head -> isBefore(head.getKey(), head.getValue()));
    }

    /** Never moves backwards. */
    void advance(int partition, long offset) {
        if (follows(partition) && offsets[partition] < offset) {
            offsets[partition] = offset;
        }
    }

    boolean standsAt(Cursor other) {
        return topic.equals(other.topic) && belongsTo(other.topicId) && Arrays.equals(offsets, other.offsets);
    }

    @Override
    public String toString() {
        return new String(spell(), US_ASCII);
    }
}
