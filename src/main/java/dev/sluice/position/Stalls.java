package dev.sluice.position;

import com.google.common.base.Stopwatch;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import com.google.common.collect.Sets;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.WakeupException;

/**
 * Finds partitions that a consumer will never fetch again. While a topic is created again, a broker can call it unknown
 * and yet give its new id. The consumer then keeps the old topic's leader epochs, and takes all metadata for stale.
 *
 * <p>A partition may also stand still because others are busy. So the test is that its leader tells the admin client of
 * more records, and the consumer cannot ask it the same.
 */
final class Stalls {
    private static final Duration LOOK_EVERY = Duration.ofSeconds(10);
    private static final Duration PROBE_TIMEOUT = Duration.ofSeconds(2);
    /** Enough for a consumer to give up by itself on a broker that hangs. */
    private static final int MOST_FAILED_PROBES = 3;

    private final Positions positions;
    private final Consumer<?, ?> consumer;
    private final Stopwatch sinceLook = Stopwatch.createStarted();
    private final Map<TopicPartition, CompletableFuture<Long>> ends = new HashMap<>();
    private final Multiset<TopicPartition> failedProbes = HashMultiset.create();
    private Map<TopicPartition, Position> lastSeen = Map.of();

    Stalls(Positions positions, Consumer<?, ?> consumer) {
        this.positions = positions;
        this.consumer = consumer;
    }

    /** Blocks, if a partition stands still with records to read. */
    Set<TopicPartition> find(Map<TopicPartition, Position> expected) {
        boolean due = sinceLook.elapsed().compareTo(LOOK_EVERY) >= 0;
        if (!due && ends.isEmpty()) {
            return Set.of();
        }
        Map<TopicPartition, Position> assigned = Maps.filterKeys(expected, consumer.assignment()::contains);
        Map<TopicPartition, Position> still =
                Maps.difference(lastSeen, assigned).entriesInCommon();
        Set<TopicPartition> wanted = Sets.difference(still.keySet(), consumer.paused());
        failedProbes.retainAll(still.keySet());
        ends.keySet().retainAll(wanted);
        if (due) {
            sinceLook.reset().start();
            lastSeen = Map.copyOf(assigned);
            ends.putAll(positions.logEnds(wanted));
            return Set.of();
        }
        probe(takeBehind(still));
        Set<TopicPartition> stuck = Set.copyOf(Sets.filter(
                failedProbes.elementSet(), partition -> failedProbes.count(partition) >= MOST_FAILED_PROBES));
        failedProbes.removeAll(stuck);
        return stuck;
    }

    /** A leader that does not answer the admin client either is an outage, and clears the consumer of blame. */
    private Set<TopicPartition> takeBehind(Map<TopicPartition, Position> still) {
        Set<TopicPartition> behind = new HashSet<>();
        still.forEach((partition, position) -> {
            CompletableFuture<Long> end = ends.get(partition);
            if (end != null && end.isDone()) {
                ends.remove(partition);
                if (!end.isCompletedExceptionally() && end.join() > Math.max(0, position.offset())) {
                    behind.add(partition);
                } else {
                    failedProbes.setCount(partition, 0);
                }
            }
        });
        return behind;
    }

    private void probe(Set<TopicPartition> partitions) {
        if (partitions.isEmpty()) {
            return;
        }
        try {
            consumer.endOffsets(partitions, PROBE_TIMEOUT);
            failedProbes.removeAll(partitions);
        } catch (TimeoutException noLeader) {
            failedProbes.addAll(partitions);
        } catch (WakeupException forTheOwner) {
            // Thrown from here, it would lose the polled records.
            consumer.wakeup();
        } catch (KafkaException answered) {
            failedProbes.removeAll(partitions);
        }
    }
}
