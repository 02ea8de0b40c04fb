package dev.sluice.cluster;

import com.google.common.primitives.Longs;
import dev.sluice.internals.RecordSizes;
import dev.sluice.problem.ErrorCode;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/**
 * What a topic's brokers refuse. They refuse a record's whole batch with it, so records are checked before they are sent.
 *
 * @param known false where ACLs hide the topic's configs; then nothing is refused here
 * @param cautious whether what only just passes is refused too
 */
public record TopicRules(
        boolean known, boolean compacted, int maxBytes, long maxAgeMillis, long maxLeadMillis, boolean cautious) {
    /** The one limit in both directions, before Kafka 3.6. */
    private static final String TIMESTAMP_DIFFERENCE_MAX_MS = "message.timestamp.difference.max.ms";

    private static final int CODEC_OVERHEAD = 64;
    private static final long TRANSIT_MILLIS = 30_000;

    /** The reason is a clause about the record, such as "it has no key, which a compacted topic needs". */
    public record Refusal(ErrorCode code, String reason) {}

    public static TopicRules of(Map<String, String> configs) {
        return new TopicRules(
                !configs.isEmpty(),
                configs.getOrDefault(TopicConfig.CLEANUP_POLICY_CONFIG, "")
                        .contains(TopicConfig.CLEANUP_POLICY_COMPACT),
                (int) Math.min(Integer.MAX_VALUE, limit(configs, TopicConfig.MAX_MESSAGE_BYTES_CONFIG)),
                timeLimit(configs, TopicConfig.MESSAGE_TIMESTAMP_BEFORE_MAX_MS_CONFIG),
                timeLimit(configs, TopicConfig.MESSAGE_TIMESTAMP_AFTER_MAX_MS_CONFIG),
                false);
    }

    private static long timeLimit(Map<String, String> configs, String name) {
        if ("LogAppendTime".equals(configs.get(TopicConfig.MESSAGE_TIMESTAMP_TYPE_CONFIG))) {
            return Long.MAX_VALUE;
        }
        long limit = limit(configs, name);
        return limit == Long.MAX_VALUE ? limit(configs, TIMESTAMP_DIFFERENCE_MAX_MS) : limit;
    }

    private static long limit(Map<String, String> configs, String name) {
        return Optional.ofNullable(configs.get(name)).map(Longs::tryParse).orElse(Long.MAX_VALUE);
    }

    /** For a sender that cannot recover from a refusal. Leaves room for a codec's growth and for the time on the way. */
    public TopicRules withMargin() {
        return new TopicRules(known, compacted, maxBytes, maxAgeMillis, maxLeadMillis, true);
    }

    /** With a producer's own limit as well. */
    public TopicRules atMost(int bytes) {
        return new TopicRules(known, compacted, Math.min(maxBytes, bytes), maxAgeMillis, maxLeadMillis, cautious);
    }

    /** The most bytes of a batch that holds only this record, uncompressed, as a producer reckons them. */
    public static long sizeOf(byte @Nullable [] key, int valueLength, Header[] headers) {
        return RecordSizes.of(key, valueLength, headers);
    }

    /**
     * Null if the topic takes the record.
     *
     * @param size from {@link #sizeOf}
     * @param timestamp -1 for a record that the producer will stamp
     */
    public @Nullable Refusal refusal(boolean hasKey, long size, long timestamp, long now) {
        if (compacted && !hasKey) {
            return new Refusal(ErrorCode.INVALID_RECORD, "it has no key, which a compacted topic needs");
        }
        if (!fits(size)) {
            return new Refusal(
                    ErrorCode.RECORD_TOO_LARGE,
                    "it takes " + size + " bytes, and the topic takes at most " + maxBytes + " (max.message.bytes)");
        }
        if (timestamp == ConsumerRecord.NO_TIMESTAMP) {
            return null;
        }
        if (timestamp - now > maxLeadMillis) {
            return outOfRange(timestamp, maxLeadMillis + " ms ahead (message.timestamp.after.max.ms)");
        }
        if (now - timestamp > maxAgeMillis - (cautious ? Math.min(TRANSIT_MILLIS, maxAgeMillis / 2) : 0)) {
            return outOfRange(timestamp, maxAgeMillis + " ms old (message.timestamp.before.max.ms)");
        }
        return null;
    }

    public boolean fits(long size) {
        return size + (cautious ? size / 1_000 + CODEC_OVERHEAD : 0) <= maxBytes;
    }

    private static Refusal outOfRange(long timestamp, String limit) {
        return new Refusal(
                ErrorCode.INVALID_RECORD,
                "its timestamp " + timestamp + ", in milliseconds, is " + Instant.ofEpochMilli(timestamp)
                        + ", and the topic takes none that is more than " + limit);
    }
}
