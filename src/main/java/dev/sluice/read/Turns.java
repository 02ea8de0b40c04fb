package dev.sluice.read;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** A fair semaphore for each key, at which no thread waits. */
final class Turns {
    private final Duration timeout;
    private final Executor executor;
    private final Map<Object, Line> lines = new HashMap<>();

    private static final class Line {
        final Queue<CompletableFuture<Boolean>> waiting = new ArrayDeque<>();
        int running;
    }

    /** Work that had to wait is started by the executor. */
    Turns(Duration timeout, Executor executor) {
        this.timeout = timeout;
        this.executor = executor;
    }

    /** Starts the work when fewer than so many others of its key are under way, or refuses it after the timeout. */
    <T> CompletableFuture<T> take(
            Object key, int atOnce, Supplier<CompletableFuture<T>> work, Supplier<RuntimeException> refusal) {
        return enter(key, atOnce)
                .thenCompose(granted -> granted
                        ? CompletableFuture.completedFuture(work)
                                .thenCompose(Supplier::get)
                                .whenComplete((result, failure) -> leave(key))
                        : CompletableFuture.failedFuture(refusal.get()));
    }

    private synchronized CompletableFuture<Boolean> enter(Object key, int atOnce) {
        Line line = lines.computeIfAbsent(key, any -> new Line());
        if (line.running < atOnce) {
            line.running++;
            return CompletableFuture.completedFuture(true);
        }
        while (!line.waiting.isEmpty() && line.waiting.element().isDone()) {
            line.waiting.remove();
        }
        CompletableFuture<Boolean> turn = new CompletableFuture<>();
        line.waiting.add(turn);
        return turn.completeOnTimeout(false, timeout.toMillis(), TimeUnit.MILLISECONDS);
    }

    private synchronized void leave(Object key) {
        lines.computeIfPresent(key, (any, line) -> {
            CompletableFuture<Boolean> next = line.waiting.poll();
            if (next == null) {
                return --line.running == 0 ? null : line;
            }
            executor.execute(() -> {
                if (!next.complete(true)) {
                    leave(key);
                }
            });
            return line;
        });
    }
}
