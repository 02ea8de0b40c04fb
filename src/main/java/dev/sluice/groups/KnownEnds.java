package dev.sluice.groups;

import dev.sluice.position.Position;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Where one member's partitions end, by the latest word from any source. Thread-safe. */
final class KnownEnds {
    /** The times, as of {@link System#nanoTime}, are those at which Kafka was asked for the offset and for the topic's id. */
    private record Sighting(Position end, long asOf, long idAsOf) {
        Sighting orLater(Sighting other) {
            boolean laterId = other.idAsOf - idAsOf >= 0;
            if (!end.topicId().equals(other.end.topicId())) {
                return laterId ? other : this;
            }
            Sighting later = other.asOf - asOf >= 0 ? other : this;
            return new Sighting(later.end, later.asOf, laterId ? other.idAsOf : idAsOf);
        }
    }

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

    void learn(TopicPartition partition, Position end, long asOf) {
        learn(partition, end, asOf, Duration.ZERO);
    }

    /** For an end whose topic id may be older than its offset. Says whether it is news. */
    boolean learn(TopicPartition partition, Position end, long asOf, Duration idAge) {
        Position before = of(partition);
        Sighting now = sightings.merge(partition, new Sighting(end, asOf, asOf - idAge.toNanos()), Sighting::orLater);
        return !now.end().equals(before);
    }

    void forget(Set<TopicPartition> gone) {
        sightings.keySet().removeAll(gone);
    }

    void announceChange() {
        onChange.run();
    }
}
