package dev.sluice.produce.send;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.sluice.cluster.EssentialThreads;
import dev.sluice.cluster.KafkaProblems;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.apache.kafka.clients.producer.Producer;

/** The one thread that sorts batches into {@link PartitionQueue}s and moves their records on to some producers. */
public final class Dispatcher {
    private static final long REVIEW_NANOS = Duration.ofMillis(250).toNanos();
    private static final long IDLE_TOPIC_NANOS = Duration.ofSeconds(2).toNanos();
    private static final long LOCK_WAIT_MILLIS = 5;
    private static final int TASKS_PER_TURN = 64;

    private final List<BoundedProducer> producers;
    private final boolean transactional;
    private final Deadlines deadlines;
    private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
    private final Thread thread = new Thread(this::work, "sluice-sending");
    private final Runnable unwatch;
    /** Guards the queues. */
    private final ReentrantLock lock = new ReentrantLock();

    private final Map<String, Topic> topics = new HashMap<>();
    /** Those that have been served come last. */
    private final Set<PartitionQueue> busy = new LinkedHashSet<>();

    private long reviewedAt = System.nanoTime();
    private volatile int largestRecord;
    private volatile boolean backlog;
    private volatile boolean woken;
    private volatile boolean stopped;

    private static final class Topic {
        private final Map<Integer, PartitionQueue> partitions = new HashMap<>();
        private long usedAt;
    }

    /** The first producer is preferred. */
    Dispatcher(
            List<BoundedProducer> producers, boolean transactional, Deadlines deadlines, EssentialThreads essential) {
        this.producers = producers;
        this.transactional = transactional;
        this.deadlines = deadlines;
        thread.setDaemon(true);
        thread.start();
        unwatch = essential.watch(thread);
    }

    static Problem closed() {
        return new Problem(ErrorCode.SHUTTING_DOWN, "The producer is closed");
    }

    void send(List<Batch> batches) {
        if (stopped) {
            batches.forEach(batch -> batch.refuse(closed()));
        } else {
            submit(() -> withQueues(() -> batches.forEach(this::enqueue)));
        }
    }

    /** Runs on the sending thread, which it may block. */
    CompletableFuture<Void> run(Consumer<Producer<byte[], byte[]>> action) {
        return CompletableFuture.runAsync(() -> action.accept(producers.get(0).client()), this::submit);
    }

    /** For a topic that was deleted. */
    void forget(String topic) {
        Problem gone = KafkaProblems.topicNotFound(topic);
        submit(() -> withQueues(() -> busy.stream()
                .filter(queue -> queue.topic().equals(topic))
                .forEach(queue -> queue.giveUp(batch -> gone))));
        producers.forEach(producer -> producer.forget(topic));
    }

    /** Ends the thread after what it has been given. The producers stay open. */
    void stop() {
        unwatch.run();
        submit(() -> stopped = true);
    }

    int largestRecord() {
        return largestRecord;
    }

    boolean transactional() {
        return transactional;
    }

    /** Whether this thread is in the midst of giving a record to a producer. */
    boolean isSending() {
        return lock.isHeldByCurrentThread();
    }

    /** For a network thread. It does without rather than wait for a sending thread that may be waiting for it. */
    void withLock(Runnable action) {
        if (Uninterruptibles.tryLockUninterruptibly(lock, LOCK_WAIT_MILLIS, TimeUnit.MILLISECONDS)) {
            try {
                action.run();
            } finally {
                lock.unlock();
            }
        }
    }

    /** After an answer. Mostly no record waits for one, and the thread is spared a turn. */
    void wake(boolean inAnyCase) {
        if (inAnyCase || backlog) {
            woken = true;
            LockSupport.unpark(thread);
        }
    }

    private void submit(Runnable task) {
        tasks.add(task);
        LockSupport.unpark(thread);
    }

    private void withQueues(Runnable action) {
        lock.lock();
        try {
            action.run();
        } finally {
            lock.unlock();
        }
    }

    private void work() {
        while (!stopped) {
            for (int done = 0; done < TASKS_PER_TURN && !tasks.isEmpty(); done++) {
                tasks.remove().run();
            }
            woken = false;
            long pause = takeTurn();
            // Waiting for a lock can use up an unpark.
            if (tasks.isEmpty() && !woken && !stopped) {
                LockSupport.parkNanos(pause);
            }
        }
        withQueues(() -> busy.forEach(queue -> queue.giveUp(batch -> closed())));
    }

    private void enqueue(Batch batch) {
        Topic topic = topics.computeIfAbsent(batch.topic(), name -> new Topic());
        topic.usedAt = System.nanoTime();
        batch.markSent(topic.usedAt);
        PartitionQueue queue = null;
        int partition = -1;
        for (OutgoingRecord record : batch.records()) {
            if (queue == null || record.partition() != partition) {
                partition = record.partition();
                queue = topic.partitions.get(partition);
                if (queue == null) {
                    queue = new PartitionQueue(this, batch.topic());
                    topic.partitions.put(partition, queue);
                }
                if (!queue.hasWaiting()) {
                    busy.add(queue);
                }
            }
            queue.add(record);
            if (record.bytes() > largestRecord) {
                largestRecord = record.bytes();
            }
        }
    }

    /** Gives the time until the next turn is due by itself. */
    private long takeTurn() {
        lock.lock();
        try {
            // Before the answers are collected, so that none goes unnoticed.
            backlog = true;
            long now = System.nanoTime();
            if (now - reviewedAt >= REVIEW_NANOS) {
                reviewedAt = now;
                review(now);
            }
            busy.removeIf(queue -> {
                queue.collect();
                return queue.isEmpty();
            });
            long pause = sendWhatMayGo(now);
            return topics.isEmpty() ? Long.MAX_VALUE : pause;
        } finally {
            lock.unlock();
        }
    }

    private long sendWhatMayGo(long now) {
        long pause = REVIEW_NANOS;
        boolean waiting = false;
        Set<String> withoutRoom = new HashSet<>();
        List<PartitionQueue> served = new ArrayList<>();
        for (PartitionQueue queue : busy) {
            if (queue.pauseNanos(now) > 0) {
                pause = Math.min(pause, queue.pauseNanos(now));
            } else if (queue.hasWaiting() && !withoutRoom.contains(queue.topic())) {
                if (queue.send(producers, false)) {
                    served.add(queue);
                } else {
                    withoutRoom.add(queue.topic());
                }
            }
            waiting |= queue.hasWaiting();
        }
        if (!withoutRoom.isEmpty()) {
            served.forEach(busy::remove);
            busy.addAll(served);
        }
        backlog = waiting;
        return pause;
    }

    private void review(long now) {
        Set<String> checked = new HashSet<>();
        for (PartitionQueue queue : busy) {
            topics.computeIfAbsent(queue.topic(), name -> new Topic()).usedAt = now;
            Batch oldest = queue.oldest();
            if (oldest != null && oldest.ageNanos(now) > Deadlines.LATE_NANOS) {
                queue.giveUp(batch -> deadlines.reasonToGiveUp(batch, now));
                if (checked.add(queue.topic())) {
                    deadlines.ifDeleted(oldest, now, () -> forget(queue.topic()));
                }
            }
        }
        topics.entrySet().removeIf(topic -> {
            boolean idle = now - topic.getValue().usedAt > IDLE_TOPIC_NANOS;
            if (idle) {
                producers.forEach(producer -> producer.forget(topic.getKey()));
            }
            return idle;
        });
    }
}
