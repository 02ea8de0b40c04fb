package dev.sluice.pipelines.definition;

import dev.sluice.cluster.TopicConfigs;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.common.config.TopicConfig;

/**
 * A pipeline from one start at the beginning of its source to the next. It is one Streams application, and names that
 * application's group and topics. A name never has the same number twice.
 *
 * @param deployment Sluice's application id
 */
public record Generation(String deployment, String pipeline, int number) {
    /** Streams derives the changelog's name from this. */
    public static final String STORE = "counts";
    /** And that of the topic of partial sums from this. */
    public static final String SUMS = "sums-repartition";

    /** Only closed segments are compacted, and a restore reads all the rest. */
    public static final Map<String, String> CHANGELOG_CONFIGS = TopicConfigs.compacted(64 << 20);

    public static final Map<String, String> OFFSETS_CONFIGS = TopicConfigs.compacted(4 << 20);
    public static final Map<String, String> SUMS_CONFIGS =
            TopicConfigs.keptForEver(TopicConfig.SEGMENT_BYTES_CONFIG, 50 << 20);

    private static final String OFFSETS = "-offsets-changelog";
    private static final Pattern NAME_AND_NUMBER = Pattern.compile("(.+)-([1-9]\\d{0,9})");

    /** The generation that would have this group. */
    public static Optional<Generation> ofGroup(String deployment, String group) {
        if (!group.startsWith(deployment + "-")) {
            return Optional.empty();
        }
        Matcher parts = NAME_AND_NUMBER.matcher(group.substring(deployment.length() + 1));
        return parts.matches() && Long.parseLong(parts.group(2)) <= Integer.MAX_VALUE
                ? Optional.of(new Generation(deployment, parts.group(1), Integer.parseInt(parts.group(2))))
                : Optional.empty();
    }

    /** The generation that would keep its offsets in this topic. */
    public static Optional<Generation> ofOffsetsTopic(String deployment, String topic) {
        return topic.endsWith(OFFSETS)
                ? ofGroup(deployment, topic.substring(0, topic.length() - OFFSETS.length()))
                : Optional.empty();
    }

    /** Also the application id. */
    public String group() {
        return deployment + "-" + pipeline + "-" + number;
    }

    public String sumsTopic() {
        return group() + "-" + SUMS;
    }

    public String changelogTopic() {
        return group() + "-" + STORE + "-changelog";
    }

    /** Holds a copy of the group's offsets, which Kafka itself forgets. */
    public String offsetsTopic() {
        return group() + OFFSETS;
    }

    /** All that it may have. The one that every generation has comes last. */
    public List<String> topics() {
        return List.of(sumsTopic(), changelogTopic(), offsetsTopic());
    }
}
