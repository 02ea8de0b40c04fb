package dev.sluice.pipelines;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;

/** Keeps writing to a deployment's source until it is closed. */
final class Load implements AutoCloseable {
    private final AtomicBoolean writing = new AtomicBoolean(true);
    private final CompletableFuture<Void> writer;

    Load(Deployment deployment) {
        writer = CompletableFuture.runAsync(
                () -> {
                    while (writing.get()) {
                        deployment.write(100);
                        Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(40));
                    }
                },
                task -> new Thread(task).start());
    }

    /** Fails if a write did. */
    @Override
    public void close() {
        writing.set(false);
        writer.join();
    }
}
