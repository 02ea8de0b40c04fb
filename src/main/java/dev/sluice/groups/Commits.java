package dev.sluice.groups;

import com.google.common.base.Stopwatch;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RebalanceInProgressException;

/** Offsets that are acknowledged and not yet known to be stored. Used on the consumer's thread alone. */
final class Commits {
    private static final Duration LEAST_GAP = Duration.ofMillis(25);

    private final Consumer<?, ?> consumer;
    private final Stopwatch sinceSent = Stopwatch.createStarted();
    private final Map<TopicPartition, OffsetAndMetadata> pending = new HashMap<>();
    private boolean underWay;
    private boolean failing;

    Commits(Consumer<?, ?> consumer) {
        this.consumer = consumer;
    }

    void add(Map<TopicPartition, OffsetAndMetadata> offsets) {
        pending.putAll(offsets);
    }

    void keepOnly(Predicate<TopicPartition> kept) {
        pending.keySet().removeIf(kept.negate());
    }

    void forget(TopicPartition partition) {
        pending.remove(partition);
    }

    boolean isEmpty() {
        return pending.isEmpty();
    }

    /** Does not wait. Commits are spaced out, and each holds all that came since the last. */
    void soon() {
        if (underWay || failing || pending.isEmpty() || sinceSent.elapsed().compareTo(LEAST_GAP) < 0) {
            return;
        }
        sinceSent.reset().start();
        underWay = true;
        consumer.commitAsync(Map.copyOf(pending), (sent, failure) -> {
            underWay = false;
            failing = failure != null;
            if (!failing) {
                sent.forEach(pending::remove);
            }
        });
    }

    /** Whether a commit has failed unseen. Only {@link #now} tries again, and it throws the cause. */
    boolean isFailing() {
        return failing;
    }

    /** Waits for Kafka. False when the group is rebalancing: the offsets are kept for partitions that stay. */
    boolean now() {
        try {
            if (!pending.isEmpty()) {
                consumer.commitSync(Map.copyOf(pending));
                pending.clear();
            }
            failing = false;
            return true;
        } catch (RebalanceInProgressException | CommitFailedException rebalancing) {
            return false;
        }
    }
}
