package dev.sluice.groups.fetch;

import com.google.common.base.Stopwatch;
import io.vertx.core.Vertx;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;

/** Fetchers between turns, as many as a third of the budget covers. Thread-safe. */
@Singleton
class IdleFetchers {
    private static final Duration KEPT_FOR = Duration.ofSeconds(60);
    private static final long SWEEP_MILLIS = 5_000;

    private record Idle(Fetcher fetcher, long bytes, Stopwatch age) {}

    private final Deque<Idle> idle = new ArrayDeque<>();
    private final Charge charge;
    private final long capacity;
    private final AtomicLong held = new AtomicLong();
    private boolean closed;

    IdleFetchers(GroupMemory memory, Vertx vertx) {
        this.charge = memory.charge("idle fetchers");
        this.capacity = memory.capacity() / 3;
        vertx.setPeriodic(
                SWEEP_MILLIS, timer -> closeIf(old -> old.age().elapsed().compareTo(KEPT_FOR) > 0));
    }

    /** The reader's last one if it is there, and else the one that has been idle longest. */
    Optional<Fetcher> take(String reader, int fetchBytes) {
        Optional<Idle> found;
        synchronized (this) {
            found = idle.stream()
                    .filter(one -> one.fetcher().fetchBytes() == fetchBytes)
                    .min(Comparator.comparing(one -> !one.fetcher().lastReader().equals(reader)));
            found.ifPresent(this::remove);
        }
        account();
        return found.map(Idle::fetcher);
    }

    /** Says whether the fetcher is kept. Older ones make room for it. */
    boolean offer(Fetcher fetcher, long bytes) {
        synchronized (this) {
            if (closed || bytes > capacity) {
                return false;
            }
            idle.addLast(new Idle(fetcher, bytes, Stopwatch.createStarted()));
            held.addAndGet(bytes);
        }
        closeIf(oldest -> held.get() > capacity);
        return true;
    }

    private void closeIf(Predicate<Idle> unwanted) {
        synchronized (this) {
            while (!idle.isEmpty() && unwanted.test(idle.getFirst())) {
                idle.getFirst().fetcher().close(() -> {});
                remove(idle.getFirst());
            }
        }
        account();
    }

    private void remove(Idle one) {
        idle.remove(one);
        held.addAndGet(-one.bytes());
    }

    /** Outside the lock, since memory that is given back starts the turns that waited for it. */
    private void account() {
        long accounted;
        do {
            accounted = held.get();
            charge.set(accounted);
        } while (accounted != held.get());
    }

    @PreDestroy
    void close() {
        synchronized (this) {
            closed = true;
        }
        closeIf(any -> true);
    }
}
