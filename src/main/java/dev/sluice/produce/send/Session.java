package dev.sluice.produce.send;

import java.util.concurrent.CompletableFuture;

/** One request's use of a producer, which must be ended once, after all its batches were answered. */
public interface Session {
    Dispatcher dispatcher();

    /** Commits or aborts, where there is a transaction. */
    CompletableFuture<Void> end(boolean commit);

    /** Records count as soon as the broker has them. */
    record Plain(Dispatcher dispatcher) implements Session {
        @Override
        public CompletableFuture<Void> end(boolean commit) {
            return CompletableFuture.completedFuture(null);
        }
    }
}
