package dev.sluice.position;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Maps;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.sluice.problem.Problem;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.ClusterResource;
import org.apache.kafka.common.ClusterResourceListener;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.WakeupException;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a consumer's positions true to their topics. Left alone, a consumer carries its offset over into a topic that
 * was created again, and passes in silence over what retention has deleted.
 *
 * <p>The owner calls {@link #follow} for each partition that it is assigned or moves, passes every poll through
 * {@link #check}, empty ones too, and tells {@link #onUpdate} of the consumer's metadata updates, which Kafka reports to
 * deserializers and interceptors. The consumer must reset to {@code earliest}. All but {@code onUpdate} runs on its thread.
 */
public final class PositionGuard implements ClusterResourceListener {
    private static final Duration REVIEW_EVERY = Duration.ofSeconds(1);
    /** A broker that has just come back can describe a topic as it was. */
    private static final Duration SECOND_LOOK_AFTER = Duration.ofMillis(200);

    private static final long UNKNOWN = -1;

    /** Hears of the guard's findings, within {@link #check}. */
    public interface Owner {
        /**
         * The partition goes on from this position. In a new topic, all that is held of the old one is void. In a
         * truncated log, records that are held from below the position are still to be delivered: they do not come again.
         */
        void rewound(TopicPartition partition, Position position);

        /** So many offsets were deleted before they were read. */
        void missed(TopicPartition partition, long offsets);

        /**
         * The consumer will never fetch these partitions again. Unless the owner can repair it, {@link #check} fails with
         * a retriable exception, and the consumer must be replaced.
         */
        default void stuck(Set<TopicPartition> partitions) {
            throw new StuckConsumerException(partitions);
        }
    }

    private final Positions positions;
    private final Consumer<?, ?> consumer;
    private final Owner owner;
    private final Gaps gaps;
    private final Stalls stalls;
    /** Where each partition's next poll should begin. */
    private final Map<TopicPartition, Position> expected = new HashMap<>();

    /** Until their topic is confirmed. A deleted topic's epoch would have the consumer ignore the new one's leaders. */
    private final Set<TopicPartition> withoutEpoch = new HashSet<>();

    private final Set<Uuid> deletedTopics = new HashSet<>();
    private final Stopwatch sinceReview = Stopwatch.createStarted();
    /** A consumer fetches by topic id, so it gets a new topic's records only after a metadata update. */
    private final AtomicBoolean idsInDoubt = new AtomicBoolean();
    /** Set when there is more than routine doubt, so that even an idle consumer looks. */
    private volatile boolean idsDiffer;

    private boolean reviewAsked;

    PositionGuard(Positions positions, Consumer<?, ?> consumer, Owner owner) {
        this.positions = positions;
        this.consumer = consumer;
        this.owner = owner;
        this.gaps = new Gaps(positions);
        this.stalls = new Stalls(positions, consumer);
    }

    /** Moves the consumer to the position. Without one, it starts wherever it would. */
    public void follow(TopicPartition partition, @Nullable Position position) {
        Position start = position == null ? new Position(Uuid.ZERO_UUID, UNKNOWN, Optional.empty()) : position;
        Position before = expected.put(partition, start);
        boolean followed =
                before != null && before.topicId().equals(start.topicId()) && !withoutEpoch.contains(partition);
        if (!followed) {
            doubt();
        }
        withoutEpoch.remove(partition);
        if (start.leaderEpoch().isPresent()
                && !followed
                && !positions
                        .recentId(partition.topic())
                        .getNow(Optional.empty())
                        .equals(Optional.of(start.topicId()))) {
            withoutEpoch.add(partition);
        }
        seek(partition, start);
    }

    public void forget(Collection<TopicPartition> partitions) {
        expected.keySet().removeAll(partitions);
        withoutEpoch.removeAll(partitions);
        gaps.forget(partitions);
    }

    /** An offset that was polled, as a position in the topic that it was polled from. */
    public Position positionOf(TopicPartition partition, OffsetAndMetadata offset) {
        Position current = expected.get(partition);
        return new Position(
                current == null ? Uuid.ZERO_UUID : current.topicId(), offset.offset(), offset.leaderEpoch());
    }

    /** Where the next poll goes on, past any transaction markers. Empty until that is known. */
    public Optional<Position> next(TopicPartition partition) {
        return Optional.ofNullable(expected.get(partition)).filter(position -> position.offset() != UNKNOWN);
    }

    @Override
    public void onUpdate(ClusterResource cluster) {
        idsInDoubt.set(true);
    }

    /** Has the next {@link #check} compare topic ids, even if it has no records. */
    public void doubt() {
        idsDiffer = true;
    }

    /** Has the next {@link #check} do what it otherwise does once a second: look at idle partitions, and explain gaps. */
    public void review() {
        reviewAsked = true;
    }

    /** The polled records, less those that will be polled again. Partitions that are not followed pass. May block. */
    public <K, V> ConsumerRecords<K, V> check(ConsumerRecords<K, V> polled) {
        boolean asked = reviewAsked;
        reviewAsked = false;
        boolean review = asked || sinceReview.elapsed().compareTo(REVIEW_EVERY) >= 0;
        if (review) {
            sinceReview.reset().start();
            compareRecentIds();
        }
        boolean mustLook = idsDiffer || (!polled.nextOffsets().isEmpty() && idsInDoubt.get());
        Set<TopicPartition> withheld = mustLook && !expected.isEmpty() ? compareIds(polled) : Set.of();
        polled.nextOffsets().forEach((partition, next) -> {
            if (expected.containsKey(partition) && !withheld.contains(partition)) {
                List<ConsumerRecord<K, V>> records = polled.records(partition);
                resumedAt(
                        partition,
                        records.isEmpty() ? next.offset() : records.get(0).offset());
                expected.put(partition, positionOf(partition, next));
            }
        });
        if (review) {
            noteIdleMoves(polled.nextOffsets().keySet());
            reportStuck(stalls.find(expected));
        }
        gaps.explain(owner, asked);
        return withheld.isEmpty() ? polled : without(polled, withheld);
    }

    /** Finds a new topic that is never fetched from, and serves brokers before 3.1, which fetch by name. */
    private void compareRecentIds() {
        Map<String, Position> byTopic = new HashMap<>();
        expected.forEach((partition, position) -> byTopic.put(partition.topic(), position));
        byTopic.forEach((topic, position) -> {
            var unused = positions.recentId(topic).thenAccept(id -> {
                if (id.isPresent() && !id.get().equals(position.topicId())) {
                    doubt();
                }
            });
        });
    }

    /** A consumer whose whole backlog was deleted, or whose log was cut short, moves without polling anything. */
    private void noteIdleMoves(Set<TopicPartition> busy) {
        for (TopicPartition partition : consumer.assignment()) {
            try {
                if (!busy.contains(partition) && expected.containsKey(partition)) {
                    resumedAt(partition, consumer.position(partition, Duration.ZERO));
                }
            } catch (WakeupException forTheOwner) {
                // Thrown from here, it would lose the polled records.
                consumer.wakeup();
                return;
            } catch (KafkaException notKnownYet) {
                return;
            }
        }
    }

    private void reportStuck(Set<TopicPartition> partitions) {
        if (partitions.isEmpty()) {
            return;
        }
        // The position's own epoch may be the cause, and must not reach the next consumer through a commit.
        for (TopicPartition partition : partitions) {
            expected.computeIfPresent(
                    partition,
                    (same, position) -> new Position(position.topicId(), position.offset(), Optional.empty()));
        }
        owner.stuck(partitions);
    }

    private void resumedAt(TopicPartition partition, long offset) {
        long wanted = next(partition).map(Position::offset).orElse(UNKNOWN);
        if (offset == wanted) {
            return;
        }
        Position resumed = positionOf(partition, new OffsetAndMetadata(offset));
        expected.put(partition, resumed);
        if (offset < wanted) {
            gaps.forget(List.of(partition));
            owner.rewound(partition, resumed);
        } else if (wanted != UNKNOWN) {
            gaps.add(partition, wanted, offset);
        }
    }

    /** Gives the partitions whose polled records must not be used. */
    private Set<TopicPartition> compareIds(ConsumerRecords<?, ?> polled) {
        idsDiffer = false;
        idsInDoubt.set(false);
        Map<String, Uuid> ids = currentIds();
        Set<TopicPartition> withheld = new HashSet<>();
        Map.copyOf(expected).forEach((partition, position) -> {
            Uuid id = ids.get(partition.topic());
            if (id == null) {
                idsInDoubt.set(true);
                if (polled.nextOffsets().containsKey(partition)) {
                    withheld.add(partition);
                    if (position.leaderEpoch().isPresent()) {
                        withoutEpoch.add(partition);
                    }
                    seek(partition, position.offset() == UNKNOWN ? startOf(partition, polled) : position);
                }
            } else if (position.belongsTo(id)) {
                expected.put(partition, new Position(id, position.offset(), position.leaderEpoch()));
                if (withoutEpoch.remove(partition)) {
                    // Only with the epoch does the consumer see whether the log was truncated.
                    withheld.add(partition);
                    seek(partition, position);
                }
            } else {
                Position start = new Position(id, 0, Optional.empty());
                deletedTopics.add(position.topicId());
                withoutEpoch.remove(partition);
                withheld.add(partition);
                gaps.forget(List.of(partition));
                expected.put(partition, start);
                seek(partition, start);
                owner.rewound(partition, start);
            }
        });
        return withheld;
    }

    /** Leaves out a topic that is missing, or whose id is in doubt. */
    private Map<String, Uuid> currentIds() {
        Set<String> topics =
                expected.keySet().stream().map(TopicPartition::topic).collect(Collectors.toSet());
        try {
            Map<String, Uuid> ids = positions.currentIds(topics);
            ids.values().removeAll(deletedTopics);
            if (expected.entrySet().stream()
                    .anyMatch(entry -> !entry.getValue()
                            .belongsTo(ids.getOrDefault(entry.getKey().topic(), Uuid.ZERO_UUID)))) {
                Uninterruptibles.sleepUninterruptibly(SECOND_LOOK_AFTER);
                ids.entrySet().retainAll(positions.currentIds(topics).entrySet());
            }
            return ids;
        } catch (Problem unavailable) {
            return Map.of();
        }
    }

    private static Position startOf(TopicPartition partition, ConsumerRecords<?, ?> polled) {
        long offset = polled.records(partition).stream()
                .mapToLong(ConsumerRecord::offset)
                .findFirst()
                .orElse(0);
        return new Position(Uuid.ZERO_UUID, offset, Optional.empty());
    }

    private void seek(TopicPartition partition, Position position) {
        if (position.offset() != UNKNOWN && consumer.assignment().contains(partition)) {
            consumer.seek(
                    partition,
                    withoutEpoch.contains(partition) ? new OffsetAndMetadata(position.offset()) : position.toOffset());
        }
    }

    private static <K, V> ConsumerRecords<K, V> without(ConsumerRecords<K, V> polled, Set<TopicPartition> withheld) {
        return new ConsumerRecords<>(
                Maps.toMap(
                        polled.partitions().stream()
                                .filter(partition -> !withheld.contains(partition))
                                .iterator(),
                        polled::records),
                Map.copyOf(Maps.filterKeys(polled.nextOffsets(), partition -> !withheld.contains(partition))));
    }
}
