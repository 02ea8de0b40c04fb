package dev.sluice.groups;

import static java.util.Objects.requireNonNull;

import dev.sluice.groups.Receipt.Claim;
import dev.sluice.position.Position;
import dev.sluice.record.PageWriter;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;

/**
 * A member's place in each of its partitions, and the records that it has fetched and not yet delivered, as JSON. A page
 * takes its records with it: if it is not acknowledged, they are fetched again. Not thread-safe.
 */
final class Backlog {
    /** What a page holds, and what its token may claim. */
    record Delivery(int records, long missed, Map<TopicPartition, Claim> claims) {}

    /** Consecutive records of one partition, as in {@link Fetched.Run}. */
    private record Run(TopicPartition partition, RenderedRecords records, Position next, long missed) {}

    /** In the order of the log. Null stands for its start. */
    private static final class Progress {
        private @Nullable Position acknowledged;
        private @Nullable Position delivered;
        private @Nullable Position fetched;
        /** The fingerprint of the commit that stands, or will stand, for the acknowledged position. */
        private long commit = Receipt.NO_COMMIT;
    }

    private final Deque<Run> runs = new ArrayDeque<>();
    private final Map<TopicPartition, Progress> partitions = new HashMap<>();
    /** The partitions of the last page, until its token comes. */
    private final Set<TopicPartition> unacknowledged = new HashSet<>();

    private int size;
    private long bytes;

    /**
     * Starts a partition at its commit. One that is here already keeps its place, unless the group has moved on.
     *
     * @return whether it starts anew
     */
    boolean place(TopicPartition partition, @Nullable OffsetAndMetadata commit, Uuid topicId) {
        Progress known = partitions.get(partition);
        Position stored = commit == null ? null : Position.committed(commit);
        if (known != null && (stored == null || isWithin(stored, known.acknowledged))) {
            return false;
        }
        Progress progress = new Progress();
        progress.commit = Receipt.fingerprint(commit);
        progress.acknowledged = stored != null && stored.topicId().equals(Uuid.ZERO_UUID)
                ? new Position(topicId, stored.offset(), stored.leaderEpoch())
                : stored;
        partitions.put(partition, progress);
        restart(partition);
        return true;
    }

    private static boolean isWithin(Position stored, @Nullable Position acknowledged) {
        return acknowledged != null
                && stored.belongsTo(acknowledged.topicId())
                && stored.offset() <= acknowledged.offset();
    }

    /** Forgets the other partitions. */
    void keepOnly(Set<TopicPartition> kept) {
        partitions.keySet().retainAll(kept);
        unacknowledged.retainAll(kept);
        remove(run -> !kept.contains(run.partition()));
    }

    boolean holds(TopicPartition partition) {
        return partitions.containsKey(partition);
    }

    @Nullable
    Position acknowledged(TopicPartition partition) {
        return progress(partition).acknowledged;
    }

    @Nullable
    Position fetched(TopicPartition partition) {
        return progress(partition).fetched;
    }

    /** Whether a fetch that began there still continues the partition. */
    boolean continuesAt(TopicPartition partition, @Nullable Position from) {
        return holds(partition) && Objects.equals(fetched(partition), from);
    }

    void add(TopicPartition partition, RenderedRecords records, Position next, long missed) {
        long missedSince = missed;
        // Transaction markers alone must not fill the backlog.
        if (records.isEmpty()) {
            Predicate<Run> superseded =
                    run -> run.partition().equals(partition) && run.records().isEmpty();
            missedSince +=
                    runs.stream().filter(superseded).mapToLong(Run::missed).sum();
            remove(superseded);
        }
        runs.addLast(counted(new Run(partition, records, next, missedSince), 1));
        progress(partition).fetched = next;
    }

    /** Adds the oldest records to a page. The first goes in, however large. */
    Delivery deliver(PageWriter page, int limit, int maxBytes) {
        repeatUnacknowledged();
        int records = 0;
        long missed = 0;
        long room = maxBytes;
        while (!runs.isEmpty() && unacknowledged.size() < Receipt.MAX_PAGE_PARTITIONS) {
            RenderedRecords rendered = runs.getFirst().records();
            int count = Math.max(rendered.fitting(limit - records, room), records == 0 && !rendered.isEmpty() ? 1 : 0);
            if (count == 0 && !rendered.isEmpty()) {
                break;
            }
            if (count > 0) {
                rendered.addTo(page, count);
            }
            records += count;
            room -= rendered.bytes(count);
            missed += take(count);
        }
        return new Delivery(records, missed, claims());
    }

    /** Takes records off the first run, and gives the offsets that were missed before them. */
    private long take(int count) {
        Run run = counted(runs.removeFirst(), -1);
        Position next = run.next();
        if (count < run.records().size()) {
            runs.addFirst(counted(new Run(run.partition(), run.records().without(count), next, 0), 1));
            next = new Position(next.topicId(), run.records().offset(count - 1) + 1, next.leaderEpoch());
        }
        progress(run.partition()).delivered = next;
        unacknowledged.add(run.partition());
        return run.missed();
    }

    private Map<TopicPartition, Claim> claims() {
        Map<TopicPartition, Claim> claims = new HashMap<>();
        partitions.forEach((partition, progress) -> {
            if (progress.delivered != null) {
                OptionalLong base =
                        unacknowledged.contains(partition) ? OptionalLong.of(progress.commit) : OptionalLong.empty();
                claims.put(partition, new Claim(progress.delivered, base));
            }
        });
        return claims;
    }

    /** Gives the offsets to commit. A claim counts only once, and only while nothing else has moved its partition. */
    Map<TopicPartition, OffsetAndMetadata> acknowledge(Map<TopicPartition, Claim> claims) {
        Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
        claims.forEach((partition, claim) -> {
            if (holds(partition) && claim.follows(progress(partition).commit)) {
                offsets.put(partition, moveTo(partition, claim.to()));
            }
        });
        return offsets;
    }

    /** Takes everything before the position as acknowledged, and gives the offset to commit. */
    OffsetAndMetadata moveTo(TopicPartition partition, Position position) {
        Progress progress = progress(partition);
        OffsetAndMetadata commit = position.toCommit();
        progress.acknowledged = position;
        progress.commit = Receipt.fingerprint(commit);
        unacknowledged.remove(partition);
        if (!position.equals(progress.delivered)) {
            restart(partition);
        }
        return commit;
    }

    /**
     * For a partition that was created again or truncated, and goes on from this position.
     *
     * @return the offset to commit, if the acknowledged one is void
     */
    Optional<OffsetAndMetadata> rewind(TopicPartition partition, Position position) {
        Progress progress = progress(partition);
        Position acknowledged = progress.acknowledged;
        boolean sameTopic = progress.fetched == null || progress.fetched.belongsTo(position.topicId());
        Optional<OffsetAndMetadata> commit =
                sameTopic && (acknowledged == null || acknowledged.offset() < position.offset())
                        ? Optional.empty()
                        : Optional.of(moveTo(partition, position));
        restart(partition);
        return commit;
    }

    /** Whether the client has a page that it has yet to acknowledge. */
    boolean awaitsAcknowledgement() {
        return !unacknowledged.isEmpty();
    }

    /** Gives up on the last page's token, so that its records are fetched again. */
    void repeatUnacknowledged() {
        List.copyOf(unacknowledged).forEach(this::restart);
    }

    /** Forgets the records, which are then fetched again. */
    void clear() {
        remove(run -> true);
        partitions.values().forEach(progress -> progress.fetched = progress.delivered);
    }

    /** Whether a page would move the group, even if it had no records. */
    boolean hasMoved() {
        return !runs.isEmpty();
    }

    int size() {
        return size;
    }

    long bytes() {
        return bytes;
    }

    boolean fillsPage(int limit, int maxBytes) {
        return size >= limit || bytes >= maxBytes;
    }

    private void restart(TopicPartition partition) {
        Progress progress = progress(partition);
        progress.delivered = progress.acknowledged;
        progress.fetched = progress.acknowledged;
        unacknowledged.remove(partition);
        remove(run -> run.partition().equals(partition));
    }

    private Progress progress(TopicPartition partition) {
        return requireNonNull(partitions.get(partition));
    }

    private void remove(Predicate<Run> unwanted) {
        runs.stream().filter(unwanted).forEach(run -> counted(run, -1));
        runs.removeIf(unwanted);
    }

    private Run counted(Run run, int sign) {
        size += sign * run.records().size();
        bytes += (long) sign * run.records().bytes(run.records().size());
        return run;
    }
}
