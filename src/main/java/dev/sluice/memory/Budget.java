package dev.sluice.memory;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * Shares a fixed capacity among requests. A topic gets at most half of what the other topics leave, so one that has
 * stalled never shuts the others out.
 */
public final class Budget {
    private static final CompletableFuture<Boolean> GRANTED = CompletableFuture.completedFuture(true);
    private static final CompletableFuture<Boolean> REFUSED = CompletableFuture.completedFuture(false);

    private final long capacity;
    private final Map<String, Long> usedByTopic = new HashMap<>();
    private final Set<Waiter> waiters = new LinkedHashSet<>();
    private long used;
    private long setAside;

    public Budget(long capacity) {
        this.capacity = capacity;
    }

    public Share share(String topic) {
        return new Share(topic);
    }

    public long capacity() {
        return capacity;
    }

    /** Keeps this much from the requests for good, for what lives as long as the service. It does not count as used. */
    public synchronized void setAside(long size) {
        setAside += size;
    }

    public synchronized long used() {
        return used;
    }

    private record Waiter(Share share, long size, CompletableFuture<Boolean> outcome) {}

    /** What one request holds. It starts empty. */
    public final class Share {
        private final String topic;
        private long held;

        private Share(String topic) {
            this.topic = topic;
        }

        /** Completes with whether the share has grown to this size in time. Only one call may wait at once. */
        public CompletableFuture<Boolean> growTo(long size, Duration patience) {
            Waiter waiter;
            synchronized (Budget.this) {
                if (tryGrowTo(size)) {
                    return GRANTED;
                }
                if (patience.isZero()) {
                    return REFUSED;
                }
                waiter = new Waiter(this, size, new CompletableFuture<>());
                waiters.add(waiter);
            }
            CompletableFuture.delayedExecutor(patience.toMillis(), TimeUnit.MILLISECONDS, Runnable::run)
                    .execute(() -> giveUp(waiter));
            return waiter.outcome();
        }

        /** Notes memory that is taken already, whether or not it fits. Others wait until it is given back. */
        public void overdrawTo(long size) {
            synchronized (Budget.this) {
                resize(Math.max(held, size));
            }
        }

        public long size() {
            synchronized (Budget.this) {
                return held;
            }
        }

        /** Moves part of this share to a new one. */
        public Share split(long size) {
            Share part = new Share(topic);
            synchronized (Budget.this) {
                held -= size;
                part.held = size;
            }
            return part;
        }

        public void shrinkTo(long size) {
            List<Waiter> served = new ArrayList<>(0);
            synchronized (Budget.this) {
                if (size >= held) {
                    return;
                }
                resize(size);
                waiters.removeIf(waiter -> waiter.share().tryGrowTo(waiter.size()) && served.add(waiter));
            }
            served.forEach(waiter -> waiter.outcome().complete(true));
        }

        private boolean tryGrowTo(long size) {
            if (size <= held) {
                return true;
            }
            long topicUses = usedByTopic.getOrDefault(topic, 0L);
            long left = capacity - setAside - (used - topicUses);
            // A topic's only request may take all that is left, or the largest bodies could never pass.
            boolean fits = topicUses == held ? size <= left || used == held : topicUses - held + size <= left / 2;
            if (fits) {
                resize(size);
            }
            return fits;
        }

        private void resize(long size) {
            used += size - held;
            usedByTopic.merge(topic, size - held, (before, change) -> before + change == 0 ? null : before + change);
            held = size;
        }
    }

    private void giveUp(Waiter waiter) {
        boolean stillWaiting;
        synchronized (this) {
            stillWaiting = waiters.remove(waiter);
        }
        if (stillWaiting) {
            waiter.outcome().complete(false);
        }
    }
}
