package dev.sluice.groups;

import dev.sluice.position.Position;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Where one member's partitions end, by the latest word from any source. Thread-safe. */
final class KnownEnds {
    /** @param asOf the {@link System#nanoTime} at which Kafka was asked */
    private record Sighting(Position end, long asOf) {}

    private final Map<TopicPartition, Sighting> sightings = new ConcurrentHashMap<>();
    private final Runnable onChange;
    private volatile Set<TopicPartition> partitions = Set.of();
    private volatile boolean awaited;

    KnownEnds(Runnable onChange) {
        this.onChange = onChange;
    }

    Set<TopicPartition> partitions() {
        return partitions;
    }

    void follow(Set<TopicPartition> assigned) {
        partitions = assigned;
        sightings.keySet().retainAll(assigned);
    }

    /** Whether a poll is waiting for records. */
    boolean isAwaited() {
        return awaited;
    }

    void setAwaited(boolean awaited) {
        this.awaited = awaited;
    }

    @Nullable
    Position of(TopicPartition partition) {
        Sighting sighting = sightings.get(partition);
        return sighting == null ? null : sighting.end();
    }

    /** Says whether it is news. */
    boolean learn(TopicPartition partition, Position end, long asOf) {
        Position before = of(partition);
        Sighting now = sightings.merge(
                partition, new Sighting(end, asOf), (old, given) -> given.asOf() - old.asOf() < 0 ? old : given);
        return !now.end().equals(before);
    }

    void forget(Set<TopicPartition> gone) {
        sightings.keySet().removeAll(gone);
    }

    void announceChange() {
        onChange.run();
    }
}
