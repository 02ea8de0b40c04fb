package dev.sluice.pipelines.topology;

import com.google.common.base.Utf8;
import dev.sluice.cluster.KafkaProblems;
import dev.sluice.cluster.TopicConfigs;
import dev.sluice.cluster.TopicInfo;
import dev.sluice.record.Misfit;
import java.util.Optional;
import java.util.function.ToLongFunction;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * What a topic accepts. A record that the broker refused would abort its transaction again and again, so records are
 * checked before they are sent.
 */
public record TopicRules(
        String name, int partitions, boolean compacted, int maxBytes, long maxAgeMillis, long maxLeadMillis) {
    /** The batch's header and the record's own. */
    private static final int BATCH_OVERHEAD = 160;

    private static final int HEADER_OVERHEAD = 10;
    private static final int TRANSIT_MILLIS = 30_000;

    static TopicRules of(TopicInfo topic) {
        boolean stampsItself = "LogAppendTime".equals(topic.configs().get(TopicConfig.MESSAGE_TIMESTAMP_TYPE_CONFIG));
        ToLongFunction<String> timeLimit =
                name -> Optional.ofNullable(topic.configs().get(name))
                        .filter(limit -> !stampsItself)
                        .map(Long::valueOf)
                        .orElse(Long.MAX_VALUE);
        return new TopicRules(
                topic.name(),
                topic.partitions(),
                topic.compacted(),
                Math.min(TopicConfigs.LARGEST_RECORD, topic.maxMessageBytes()),
                timeLimit.applyAsLong(TopicConfig.MESSAGE_TIMESTAMP_BEFORE_MAX_MS_CONFIG),
                timeLimit.applyAsLong(TopicConfig.MESSAGE_TIMESTAMP_AFTER_MAX_MS_CONFIG));
    }

    /** @throws Misfit if the topic would refuse the record with a value of this length */
    void check(ConsumerRecord<byte[], byte[]> record, int valueLength, long timestamp, long now) {
        if (compacted && record.key() == null) {
            throw refusal("it is compacted, and the record has no key");
        }
        if (!fits(record.key(), valueLength, record.headers())) {
            throw refusal("it takes at most " + maxBytes + " bytes");
        }
        if (timestamp - now > maxLeadMillis
                || now - timestamp > maxAgeMillis - Math.min(TRANSIT_MILLIS, maxAgeMillis / 2)) {
            throw refusal("the timestamp " + timestamp + " is outside the range that it takes");
        }
    }

    boolean fits(byte @Nullable [] key, int valueLength, Headers headers) {
        long bytes = (long) lengthOf(key) + valueLength;
        for (Header header : headers.toArray()) {
            bytes += HEADER_OVERHEAD + Utf8.encodedLength(header.key()) + lengthOf(header.value());
        }
        return bytes + bytes / 1_000 + BATCH_OVERHEAD <= maxBytes;
    }

    /** Null leaves a key to the producer. Keyless records of a source partition stay together, and so in order. */
    @Nullable
    Integer partitionFor(byte @Nullable [] key, int sourcePartition) {
        return key == null ? Integer.valueOf(sourcePartition % partitions) : null;
    }

    static int lengthOf(byte @Nullable [] bytes) {
        return bytes == null ? 0 : bytes.length;
    }

    private Misfit refusal(String reason) {
        return new Misfit("cannot go to " + KafkaProblems.topic(name) + ": " + reason);
    }
}
