package dev.sluice.groups;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Preconditions;
import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import com.google.common.hash.Hashing;
import dev.sluice.position.Position;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;

/**
 * What a token acknowledges, in terms that outlive its member.
 *
 * @param holder the name of the member, which stands for its caller too
 */
record Receipt(String holder, Map<TopicPartition, Claim> claims) {
    static final Receipt NONE = new Receipt("", Map.of());
    static final long NO_COMMIT = 0;

    /** With {@link #MAX_RESTING_CHARACTERS}, it keeps a token far below the size of a body. */
    static final int MAX_PAGE_PARTITIONS = 500;

    private static final int MAX_RESTING_CHARACTERS = 32 * 1024;

    /**
     * Moves the group to a position, if its commit is still the one that the page began at.
     *
     * @param base the {@link #fingerprint} of that commit. Without one, the page had nothing of the partition, and the
     *     claim only says where the group stood, in case Kafka lets its offsets expire
     */
    record Claim(Position to, OptionalLong base) {
        boolean isOnPage() {
            return base.isPresent();
        }

        boolean follows(long commit) {
            return base.orElse(NO_COMMIT) == commit;
        }

        /** Whether a group that stands there has yet to pass some of the page's records. */
        boolean isAheadOf(@Nullable Position position) {
            return position == null || (position.belongsTo(to.topicId()) && position.offset() < to.offset());
        }
    }

    /** The metadata tells a reset to the same offset from no move at all. */
    static long fingerprint(@Nullable OffsetAndMetadata commit) {
        return commit == null
                ? NO_COMMIT
                : Hashing.farmHashFingerprint64()
                        .hashString(commit.offset() + " " + commit.metadata(), UTF_8)
                        .asLong();
    }

    Map<TopicPartition, Claim> page() {
        return Maps.filterValues(claims, Claim::isOnPage);
    }

    /** {@code holder;topic,id,partition:offset:epoch:base,...;topic,...} */
    String encode() {
        Map<String, StringBuilder> topics = new LinkedHashMap<>();
        int resting = 0;
        for (Map.Entry<TopicPartition, Claim> entry : claims.entrySet()) {
            Claim claim = entry.getValue();
            if (claim.isOnPage() || resting < MAX_RESTING_CHARACTERS) {
                String topic = ";" + entry.getKey().topic() + "," + claim.to().topicId();
                String text = "," + entry.getKey().partition() + ":"
                        + claim.to().offset() + ":"
                        + claim.to().leaderEpoch().map(String::valueOf).orElse("") + ":"
                        + (claim.isOnPage() ? Long.toString(claim.base().getAsLong(), Character.MAX_RADIX) : "");
                resting += claim.isOnPage() ? 0 : text.length() + (topics.containsKey(topic) ? 0 : topic.length());
                topics.computeIfAbsent(topic, start -> new StringBuilder(topic)).append(text);
            }
        }
        return holder + String.join("", topics.values());
    }

    static Receipt decode(String text) {
        List<String> parts = Splitter.on(';').splitToList(text);
        Map<TopicPartition, Claim> claims = new HashMap<>();
        try {
            for (String topic : parts.subList(1, parts.size())) {
                List<String> fields = Splitter.on(',').splitToList(topic);
                Uuid id = Uuid.fromString(fields.get(1));
                for (String claim : fields.subList(2, fields.size())) {
                    List<String> numbers = Splitter.on(':').splitToList(claim);
                    claims.put(new TopicPartition(fields.get(0), smallNumber(numbers.get(0))), claim(id, numbers));
                }
            }
        } catch (IllegalArgumentException | IndexOutOfBoundsException malformed) {
            throw Token.notIssued();
        }
        return new Receipt(parts.get(0), claims);
    }

    private static Claim claim(Uuid topicId, List<String> numbers) {
        long offset = Long.parseLong(numbers.get(1));
        Preconditions.checkArgument(offset >= 0);
        Optional<Integer> epoch =
                Optional.of(numbers.get(2)).filter(text -> !text.isEmpty()).map(Receipt::smallNumber);
        String base = numbers.get(3);
        return new Claim(
                new Position(topicId, offset, epoch),
                base.isEmpty() ? OptionalLong.empty() : OptionalLong.of(Long.parseLong(base, Character.MAX_RADIX)));
    }

    private static int smallNumber(String text) {
        int number = Integer.parseInt(text);
        Preconditions.checkArgument(number >= 0);
        return number;
    }
}
