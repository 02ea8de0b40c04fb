package dev.sluice.position;

import com.google.common.base.Stopwatch;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Range;
import dev.sluice.cluster.KafkaProblems;
import dev.sluice.problem.Problem;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;

/**
 * Offsets that a consumer has passed without a record. Those below the start of the log were deleted from under it; the
 * others are transaction markers, aborted records or compacted ones.
 */
final class Gaps {
    /** A compacted backlog has a gap in every poll, and must not cost a call for each. */
    private static final Duration ASK_EVERY = Duration.ofSeconds(1);

    private final Positions positions;
    private final ListMultimap<TopicPartition, Range<Long>> unexplained = ArrayListMultimap.create();
    private final Stopwatch sinceAsked = Stopwatch.createUnstarted();

    Gaps(Positions positions) {
        this.positions = positions;
    }

    void add(TopicPartition partition, long from, long to) {
        unexplained.put(partition, Range.closedOpen(from, to));
    }

    void forget(Collection<TopicPartition> partitions) {
        unexplained.keySet().removeAll(partitions);
    }

    /** Blocks, if there is anything to ask. What cannot be asked now is asked at a later call. */
    void explain(PositionGuard.Owner owner, boolean atOnce) {
        if (unexplained.isEmpty()
                || (!atOnce && sinceAsked.isRunning() && sinceAsked.elapsed().compareTo(ASK_EVERY) < 0)) {
            return;
        }
        Map<TopicPartition, Long> starts;
        try {
            starts = KafkaProblems.await(positions.logStarts(Set.copyOf(unexplained.keySet())));
        } catch (Problem unavailable) {
            return;
        } finally {
            sinceAsked.reset().start();
        }
        starts.forEach((partition, start) -> {
            long deleted = unexplained.removeAll(partition).stream()
                    .mapToLong(gap -> Math.max(0, Math.min(start, gap.upperEndpoint()) - gap.lowerEndpoint()))
                    .sum();
            if (deleted > 0) {
                owner.missed(partition, deleted);
            }
        });
    }
}
