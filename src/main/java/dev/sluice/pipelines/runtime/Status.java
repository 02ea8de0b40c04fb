package dev.sluice.pipelines.runtime;

import org.jspecify.annotations.Nullable;

/**
 * Where this replica's pipelines stand.
 *
 * @param reason what they wait for, or why they failed
 */
public record Status(State state, @Nullable String reason) {
    /** The values are part of the API. */
    public enum State {
        /** Topics are being checked, or the first tasks assigned. */
        STARTING,
        /** Replicas with other pipelines are still running. */
        WAITING,
        REBALANCING,
        RESTORING,
        RUNNING,
        /** A thread has failed, and is about to be replaced. */
        RECOVERING,
        /** Stopped for good. */
        FAILED
    }
}
