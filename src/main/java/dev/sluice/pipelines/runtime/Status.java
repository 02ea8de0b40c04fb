package dev.sluice.pipelines.runtime;

import org.jspecify.annotations.Nullable;

/**
 * Where a pipeline stands on this replica.
 *
 * @param reason what it waits for, or why it failed
 */
public record Status(State state, @Nullable String reason) {
    /** The values are part of the API. */
    public enum State {
        /** Topics are being checked, or the first tasks assigned. */
        STARTING,
        REBALANCING,
        RESTORING,
        RUNNING,
        PAUSED,
        /** A thread has failed, and is about to be replaced. */
        RECOVERING,
        /** Its definition is wrong, or its threads keep failing. */
        FAILED
    }
}
