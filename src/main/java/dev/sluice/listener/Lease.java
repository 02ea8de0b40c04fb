package dev.sluice.listener;

import java.util.OptionalLong;

/**
 * One consumer's hold on one partition, from assignment to revocation. Records that were polled under a lease that has
 * ended are left to the next holder, even when that is the same consumer.
 */
final class Lease {
    private static final long NONE = -1;

    private final Member holder;
    private volatile boolean ended;
    private int unsettled;
    private long settledUpTo = NONE;
    private long committed = NONE;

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
    synchronized void settle(int records, long lastOffset) {
        unsettled -= records;
        settledUpTo = lastOffset + 1;
    }

    /**
     * The offset to commit, if it is news. With nothing outstanding that is the consumer's position, which also passes
     * transaction markers, so that the group's lag reaches 0.
     */
    synchronized OptionalLong toCommit(OptionalLong position) {
        if (unsettled == 0 && position.isPresent()) {
            settledUpTo = position.getAsLong();
        }
        return settledUpTo == committed ? OptionalLong.empty() : OptionalLong.of(settledUpTo);
    }

    synchronized void committed(long offset) {
        committed = offset;
    }
}
