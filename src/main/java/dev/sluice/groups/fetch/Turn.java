package dev.sluice.groups.fetch;

import java.util.concurrent.CompletableFuture;

/** One fetch, from its wait for memory to its result. Thread-safe. */
public final class Turn {
    final CompletableFuture<Fetched> result = new CompletableFuture<>();
    volatile boolean waitingForMemory;
    volatile boolean abandoned;

    Turn() {}

    /** Fails with a 429 if no memory came free. */
    public CompletableFuture<Fetched> result() {
        return result;
    }

    public boolean isWaitingForMemory() {
        return waitingForMemory;
    }

    /** For a result that will not be taken. */
    public void abandon() {
        abandoned = true;
        var unused = result.thenAccept(Fetched::close);
    }
}
