package dev.sluice.cluster;

import com.google.common.collect.ImmutableMap;
import java.util.Map;
import org.apache.kafka.common.config.TopicConfig;

/** The configs of topics that Sluice creates for records which must not be lost. */
public final class TopicConfigs {
    /** Bounds a producer's buffer, whatever a topic allows. */
    public static final int LARGEST_RECORD = 32 << 20;

    public static final Map<String, String> KEPT_FOR_EVER = Map.of(
            TopicConfig.CLEANUP_POLICY_CONFIG, TopicConfig.CLEANUP_POLICY_DELETE,
            TopicConfig.RETENTION_MS_CONFIG, "-1",
            TopicConfig.RETENTION_BYTES_CONFIG, "-1");

    /** A dead letter waits for a person, and can be larger than its compressed original. */
    public static final Map<String, String> DEAD_LETTERS =
            keptForEver(TopicConfig.MAX_MESSAGE_BYTES_CONFIG, LARGEST_RECORD);

    private TopicConfigs() {}

    /** For a log of which only each key's latest record matters. */
    public static Map<String, String> compacted(int segmentBytes) {
        return Map.of(
                TopicConfig.CLEANUP_POLICY_CONFIG,
                TopicConfig.CLEANUP_POLICY_COMPACT,
                TopicConfig.SEGMENT_BYTES_CONFIG,
                String.valueOf(segmentBytes));
    }

    /** With one config more. */
    public static Map<String, String> keptForEver(String name, int value) {
        return ImmutableMap.<String, String>builder()
                .putAll(KEPT_FOR_EVER)
                .put(name, String.valueOf(value))
                .buildOrThrow();
    }
}
