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
    /** How the metadata of a group's committed offset starts, which every later release must read. */
    private static final Pattern METADATA = Pattern.compile("sluice-topic-id=([\\w-]{22})(?: epoch=(\\d{1,9}))?");

    public static Position committed(OffsetAndMetadata commit) {
        Matcher own = METADATA.matcher(commit.metadata());
        return own.lookingAt()
                ? new Position(
                        Uuid.fromString(own.group(1)),
                        commit.offset(),
                        Optional.ofNullable(own.group(2)).map(Integer::valueOf))
                : new Position(Uuid.ZERO_UUID, commit.offset(), commit.leaderEpoch());
    }

    /**
     * The epoch goes into the metadata. In its own field, a deleted topic's would have consumers ignore the new topic's
     * changes of leader.
     */
    public OffsetAndMetadata toCommit() {
        return new OffsetAndMetadata(
                offset,
                "sluice-topic-id=" + topicId
                        + leaderEpoch.map(epoch -> " epoch=" + epoch).orElse(""));
    }

    /** With the epoch in its own field, where a consumer takes it. */
    public OffsetAndMetadata toOffset() {
        return new OffsetAndMetadata(offset, leaderEpoch, "");
    }

    /** False only if both ids are known, and differ. */
    public boolean belongsTo(Uuid currentTopicId) {
        return topicId.equals(currentTopicId)
                || topicId.equals(Uuid.ZERO_UUID)
                || currentTopicId.equals(Uuid.ZERO_UUID);
    }
}
