package dev.sluice.listener;

import dev.sluice.position.PositionGuard;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * One consumer's hold on one partition of one topic, from assignment to revocation. Records that were polled under a lease that has
 * ended are left to the next holder, even when that is the same consumer.
 */
final class Lease {
    private final Member holder;
    private volatile boolean ended;
    private int unsettled;
    private @Nullable OffsetAndMetadata settledUpTo;
    private @Nullable OffsetAndMetadata committed;

    Lease(Member holder) {
        this.holder = holder;
    }

    Member holder() {
        return holder;
    }

    boolean hasEnded() {
        return ended;
    }

    void end() {
        ended = true;
    }

    synchronized void polled(int records) {
        unsettled += records;
    }

    /** The next records were delivered or dead-lettered. */
    synchronized void settle(int records, ConsumerRecord<?, ?> last) {
        unsettled -= records;
        settledUpTo = new OffsetAndMetadata(last.offset() + 1, last.leaderEpoch(), "");
    }

    synchronized boolean isSettled() {
        return unsettled == 0;
    }

    /**
     * The offset to commit, if it is news. With nothing outstanding that is the consumer's position, which also passes
     * transaction markers, so that the group's lag reaches 0.
     */
    synchronized Optional<OffsetAndMetadata> toCommit(TopicPartition partition, PositionGuard guard) {
        if (unsettled == 0) {
            guard.next(partition).ifPresent(next -> settledUpTo = next.toOffset());
        }
        return Optional.ofNullable(settledUpTo)
                .map(offset -> guard.positionOf(partition, offset).toCommit())
                .filter(offset -> !offset.equals(committed));
    }

    synchronized void committed(OffsetAndMetadata offset) {
        committed = offset;
    }
}
