package dev.sluice.groups;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Maps;
import dev.sluice.cluster.ClientSettings;
import dev.sluice.groups.Receipt.Claim;
import dev.sluice.position.Position;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.TimeoutException;
import org.jboss.logging.Logger;

/**
 * A member's seat in Kafka's group: a consumer that follows rebalances and commits, and never fetches. A rebalance takes
 * every partition away for a moment; those that come back keep their backlog. One thread uses it.
 */
final class Membership implements ConsumerRebalanceListener, AutoCloseable {
    static final Duration TICK = Duration.ofMillis(100);

    private static final Duration BUSY_TICK = Duration.ofMillis(20);
    private static final Logger LOG = Logger.getLogger(Membership.class);

    private enum State {
        /** The group is rebalancing. */
        JOINING,
        /** The partitions are known, and their commits are not. */
        ASSIGNED,
        STABLE
    }

    private final KafkaConsumer<byte[], byte[]> consumer;
    private final Backlog backlog;
    private final OffsetLookup lookup;
    private final Commits commits;
    private final Runnable beforeRebalance;
    /** Where partitions that have no committed offset start, if not at their beginning. */
    private final Map<TopicPartition, Position> starts;

    private final Stopwatch sincePoll = Stopwatch.createStarted();
    private Set<String> topics = Set.of();
    private Set<TopicPartition> partitions = Set.of();
    private State state = State.STABLE;
    private boolean replacesMember;
    private long generation;

    Membership(
            KafkaConsumer<byte[], byte[]> consumer,
            Backlog backlog,
            OffsetLookup lookup,
            Map<TopicPartition, Position> starts,
            boolean replacesMember,
            Runnable beforeRebalance) {
        this.starts = new HashMap<>(starts);
        this.consumer = consumer;
        this.backlog = backlog;
        this.lookup = lookup;
        this.commits = new Commits(consumer);
        this.replacesMember = replacesMember;
        this.beforeRebalance = beforeRebalance;
    }

    void subscribe(Set<String> wanted) {
        if (!wanted.equals(topics)) {
            topics = wanted;
            state = State.JOINING;
            // Kafka would retry the commit of a deleted topic until it timed out.
            commits.keepOnly(partition -> wanted.contains(partition.topic()));
            consumer.subscribe(wanted, this);
        }
    }

    Set<String> topics() {
        return topics;
    }

    /** All are in the backlog, unless the group is rebalancing. */
    Set<TopicPartition> partitions() {
        return partitions;
    }

    boolean isRebalancing() {
        return state != State.STABLE;
    }

    /** Changes with every rebalance. */
    long generation() {
        return generation;
    }

    /** Takes part in the group, and waits a moment if it is rebalancing. To be called at least every {@link #tick}. */
    void attend() {
        if (state == State.JOINING || (!topics.isEmpty() && sincePoll.elapsed().compareTo(tick()) >= 0)) {
            sincePoll.reset().start();
            consumer.poll(state == State.JOINING ? BUSY_TICK : Duration.ZERO);
        }
        if (state == State.ASSIGNED) {
            place();
        }
        if (state == State.STABLE) {
            commits.soon();
        }
    }

    Duration tick() {
        if (isRebalancing()) {
            return Duration.ZERO;
        }
        return commits.isEmpty() ? TICK : BUSY_TICK;
    }

    private void place() {
        Map<TopicPartition, OffsetAndMetadata> committed = consumer.committed(partitions);
        Map<TopicPartition, Uuid> ids = lookup.partitionsOf(OffsetLookup.topicsOf(partitions));
        for (TopicPartition partition : partitions) {
            OffsetAndMetadata commit = committed.get(partition);
            if (backlog.place(partition, commit, ids.getOrDefault(partition, Uuid.ZERO_UUID))) {
                commits.forget(partition);
            }
            Position start = starts.remove(partition);
            if (start != null && commit == null) {
                // Stored, so that whoever has the partition next starts at the same place.
                commits.add(Map.of(partition, backlog.moveTo(partition, start)));
            }
        }
        generation++;
        state = State.STABLE;
    }

    /** For the member's own partitions. */
    void acknowledge(Map<TopicPartition, Claim> claims) {
        commits.add(backlog.acknowledge(claims));
    }

    /**
     * Acknowledges all that a token can, once the group is stable.
     *
     * @param late whether the token's member is gone. Its partitions may then have gone to any member, or have been deleted
     * @return false if nothing of its page counts, and the records come again
     */
    boolean settle(Receipt receipt, boolean late) {
        Map<TopicPartition, Claim> claims =
                new HashMap<>(Maps.filterKeys(receipt.claims(), partition -> topics.contains(partition.topic())));
        Map<TopicPartition, Position> elsewhere = new HashMap<>();
        if (late && !claims.isEmpty()) {
            Map<TopicPartition, Uuid> ids = lookup.partitionsOf(OffsetLookup.topicsOf(claims.keySet()));
            claims.entrySet()
                    .removeIf(claim -> !ids.containsKey(claim.getKey())
                            || !claim.getValue().to().belongsTo(ids.get(claim.getKey())));
            elsewhere = acknowledgeElsewhere(Maps.filterKeys(claims, partition -> !backlog.holds(partition)));
        }
        acknowledge(claims);
        claims.values().removeIf(claim -> !claim.isOnPage());
        for (Map.Entry<TopicPartition, Claim> claim : claims.entrySet()) {
            TopicPartition partition = claim.getKey();
            Position now = backlog.holds(partition) ? backlog.acknowledged(partition) : elsewhere.get(partition);
            if (!claim.getValue().isAheadOf(now)) {
                return true;
            }
        }
        return claims.isEmpty();
    }

    /** Kafka lets any member commit any partition. Gives the positions that the group then has. */
    private Map<TopicPartition, Position> acknowledgeElsewhere(Map<TopicPartition, Claim> claims) {
        Map<TopicPartition, Position> positions = new HashMap<>();
        Map<TopicPartition, OffsetAndMetadata> committed = consumer.committed(Set.copyOf(claims.keySet()));
        claims.forEach((partition, claim) -> {
            OffsetAndMetadata commit = committed.get(partition);
            if (claim.follows(Receipt.fingerprint(commit))) {
                commit = claim.to().toCommit();
                commits.add(Map.of(partition, commit));
            }
            if (commit != null) {
                positions.put(partition, Position.committed(commit));
            }
        });
        commitNow();
        return positions;
    }

    void rewind(TopicPartition partition, Position position) {
        backlog.rewind(partition, position).ifPresent(commit -> commits.add(Map.of(partition, commit)));
    }

    /**
     * Says whether all is committed. During a rebalance nothing is sent: the heartbeat thread may have completed it
     * unseen, and Kafka would then take offsets for partitions that have moved.
     */
    boolean commitNow() {
        try {
            return isRebalancing() ? commits.isEmpty() : commits.now();
        } catch (TimeoutException late) {
            // That is also how a commit ends whose partition has been deleted.
            commits.keepOnly(lookup.partitionsOf(topics)::containsKey);
            if (!commits.isEmpty()) {
                throw late;
            }
            return true;
        }
    }

    /** Waits only if an earlier commit has failed, so that the cause is thrown. */
    void commitWithoutDelay() {
        if (commits.isFailing()) {
            commitNow();
        }
    }

    @Override
    public void onPartitionsRevoked(Collection<TopicPartition> revoked) {
        state = State.JOINING;
        if (revoked.isEmpty()) {
            return;
        }
        beforeRebalance.run();
        try {
            commits.now();
        } catch (KafkaException failure) {
            LOG.debug("A commit before a rebalance failed; it is repeated for the partitions that stay", failure);
        }
    }

    @Override
    public void onPartitionsLost(Collection<TopicPartition> lost) {
        state = State.JOINING;
        keepOnly(Set.of());
    }

    @Override
    public void onPartitionsAssigned(Collection<TopicPartition> assigned) {
        keepOnly(Set.copyOf(assigned));
        consumer.pause(assigned);
        // Without a position, the consumer would look one up.
        assigned.forEach(partition -> consumer.seek(partition, 0));
        state = replacesMember ? State.JOINING : State.ASSIGNED;
        if (replacesMember) {
            // Kafka hands a replacement its predecessor's partitions, even where the topics have changed since.
            replacesMember = false;
            consumer.enforceRebalance();
        }
    }

    private void keepOnly(Set<TopicPartition> assigned) {
        partitions = assigned;
        backlog.keepOnly(assigned);
        commits.keepOnly(assigned::contains);
    }

    /** Commits what is acknowledged, and leaves the group. */
    @Override
    public void close() {
        try {
            consumer.close(CloseOptions.groupMembershipOperation(CloseOptions.GroupMembershipOperation.LEAVE_GROUP)
                    .withTimeout(ClientSettings.CALL_TIMEOUT));
        } catch (KafkaException failure) {
            LOG.debug("A member did not leave cleanly; Kafka drops it when its session ends", failure);
        }
    }
}
