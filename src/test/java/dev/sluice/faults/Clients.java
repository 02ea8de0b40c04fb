package dev.sluice.faults;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.sluice.testing.Reply;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Threads that each repeat one step until they are stopped. */
final class Clients {
    private final List<CompletableFuture<Void>> threads = new ArrayList<>();
    private volatile boolean stopping;

    void repeat(Duration pause, Runnable step) {
        threads.add(CompletableFuture.runAsync(
                () -> {
                    while (!stopping) {
                        step.run();
                        Uninterruptibles.sleepUninterruptibly(pause);
                    }
                },
                task -> new Thread(task).start()));
    }

    /** Fails if a step did. */
    void stop() {
        abandon();
        threads.forEach(CompletableFuture::join);
    }

    void abandon() {
        stopping = true;
    }

    /** Empty if the replica died under the call. */
    static Optional<Reply> unlessCutOff(Supplier<Reply> call) {
        try {
            return Optional.of(call.get());
        } catch (UncheckedIOException cutOff) {
            return Optional.empty();
        }
    }
}
