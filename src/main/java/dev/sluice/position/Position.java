package dev.sluice.position;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.Uuid;

/**
 * A place in one partition. An offset alone is none: a topic that is created again, and a log that is truncated, give
 * the same offsets to other records.
 *
 * @param topicId zero where it is not known, as in another client's commit
 * @param leaderEpoch of the record before the offset, by which Kafka finds where a truncated log parts from the old one
 */
public record Position(Uuid topicId, long offset, Optional<Integer> leaderEpoch) {
    /** The metadata of a group's committed offset, which every later release must read. */
    private static final String PREFIX = "sluice-topic-id=";

    private static final Pattern METADATA = Pattern.compile(PREFIX + "([\\w-]{22})");

    public static Position committed(OffsetAndMetadata commit) {
        Matcher id = METADATA.matcher(commit.metadata());
        return new Position(
                id.matches() ? Uuid.fromString(id.group(1)) : Uuid.ZERO_UUID, commit.offset(), commit.leaderEpoch());
    }

    public OffsetAndMetadata toCommit() {
        return new OffsetAndMetadata(offset, leaderEpoch, topicId.equals(Uuid.ZERO_UUID) ? "" : PREFIX + topicId);
    }

    /** False only if both ids are known, and differ. */
    public boolean belongsTo(Uuid currentTopicId) {
        return topicId.equals(currentTopicId)
                || topicId.equals(Uuid.ZERO_UUID)
                || currentTopicId.equals(Uuid.ZERO_UUID);
    }
}
