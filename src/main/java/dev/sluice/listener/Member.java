package dev.sluice.listener;

import com.google.common.base.Suppliers;
import com.google.common.collect.Maps;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.sluice.position.Position;
import dev.sluice.position.PositionGuard;
import dev.sluice.position.Positions;
import io.smallrye.mutiny.Uni;
import io.smallrye.reactive.messaging.kafka.IncomingKafkaRecord;
import io.smallrye.reactive.messaging.kafka.KafkaConsumer;
import io.smallrye.reactive.messaging.kafka.commit.KafkaCommitHandler;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.ClusterResource;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.TimeoutException;
import org.jboss.logging.Logger;

/**
 * One consumer of the listener's group. It commits what has been delivered, and gives up a partition only between
 * attempts, so that the next holder neither repeats nor overtakes a batch. SmallRye's strategies close the consumer
 * over a slow record, or commit for partitions that have moved.
 */
final class Member implements KafkaCommitHandler, PositionGuard.Owner {
    private static final Logger LOG = Logger.getLogger(Member.class);
    static final Duration LAST_COMMIT_TIMEOUT = Duration.ofSeconds(3);

    private final KafkaConsumer<?, ?> consumer;
    private final Duration longestAttempt;
    private final Map<TopicPartition, Lease> leases = new ConcurrentHashMap<>();
    private final ReentrantLock attempt = new ReentrantLock(true);
    private final AtomicBoolean committing = new AtomicBoolean();
    private final Trouble trouble;
    private final Resubscriber resubscriber;

    private final Supplier<PositionGuard> guard;
    private final AtomicLong missed = new AtomicLong();
    /** Of the records that were last polled. The polling thread's own. */
    private final Map<TopicPartition, Uuid> topicIds = new HashMap<>();

    private volatile boolean paused;
    private boolean stuck;

    Member(KafkaConsumer<?, ?> consumer, Duration longestAttempt, Positions positions) {
        String group = String.valueOf(consumer.configuration().get(ConsumerConfig.GROUP_ID_CONFIG));
        // The connector makes its client later.
        this.guard = Suppliers.memoize(() -> positions.guard("listener", group, consumer.unwrap(), this));
        this.consumer = consumer;
        this.longestAttempt = longestAttempt;
        this.trouble = new Trouble(nameOf(consumer), longestAttempt);
        this.resubscriber = new Resubscriber(consumer);
    }

    private static String nameOf(KafkaConsumer<?, ?> consumer) {
        return String.valueOf(consumer.configuration().get(ConsumerConfig.CLIENT_ID_CONFIG));
    }

    String name() {
        return nameOf(consumer);
    }

    int partitions() {
        return leases.size();
    }

    long missed() {
        return missed.get();
    }

    PositionGuard guard() {
        return guard.get();
    }

    Trouble trouble() {
        return trouble;
    }

    /** Any thread. */
    void metadataUpdated(ClusterResource cluster) {
        guard().onUpdate(cluster);
        resubscriber.metadataUpdated();
    }

    /** No partition is given up until {@link #endAttempt}. */
    void beginAttempt() {
        attempt.lock();
        trouble.attemptBegan();
    }

    void endAttempt() {
        trouble.attemptEnded();
        attempt.unlock();
    }

    /** Commits in the background. What fails is committed by a later call. */
    void commit() {
        if (leases.isEmpty() || !committing.compareAndSet(false, true)) {
            return;
        }
        consumer.runOnPollingThread(client -> {
                    // Interceptors do not see empty polls.
                    guard().check(ConsumerRecords.empty());
                    if (stuck) {
                        stuck = false;
                        resubscriber.resubscribe();
                    }
                    resumeIfSettled(client);
                    Map<TopicPartition, Lease> held = Map.copyOf(leases);
                    Map<TopicPartition, OffsetAndMetadata> offsets = progress(held);
                    if (offsets.isEmpty()) {
                        committing.set(false);
                        return;
                    }
                    client.commitAsync(offsets, (unused, failure) -> {
                        committing.set(false);
                        if (failure == null) {
                            held.forEach((partition, lease) ->
                                    Optional.ofNullable(offsets.get(partition)).ifPresent(lease::committed));
                        }
                    });
                })
                .subscribe()
                .with(unused -> {}, failure -> committing.set(false));
    }

    /** Starts no more attempts, waits for the one under way, and commits. */
    Uni<Void> stop(Duration patience) {
        if (leases.isEmpty()) {
            return Uni.createFrom().voidItem();
        }
        leases.values().forEach(Lease::end);
        return consumer.runOnPollingThread(client -> {
            release(Set.copyOf(leases.keySet()), patience);
        });
    }

    /** Progress is kept in the leases, since a poll may be delivered in part. */
    @Override
    public <K, V> Uni<Void> handle(IncomingKafkaRecord<K, V> record) {
        return Uni.createFrom().voidItem();
    }

    // The rest runs on the polling thread.

    @Override
    public void partitionsAssigned(Collection<TopicPartition> partitions) {
        for (TopicPartition partition : partitions) {
            leases.put(partition, new Lease(this));
            guard().follow(partition, null);
        }
        committed(Set.copyOf(partitions)).forEach((partition, offset) -> {
            if (offset != null) {
                guard().follow(partition, Position.committed(offset));
            }
        });
    }

    /** Without these, the consumer would take an offset from a deleted topic at its word. So an outage is waited out. */
    private Map<TopicPartition, OffsetAndMetadata> committed(Set<TopicPartition> partitions) {
        while (true) {
            try {
                return consumer.unwrap().committed(partitions);
            } catch (TimeoutException outage) {
                LOG.debugf("%s waits for its committed offsets", name());
            }
        }
    }

    @Override
    public void partitionsRevoked(Collection<TopicPartition> partitions) {
        release(partitions, longestAttempt);
    }

    @Override
    public void rewound(TopicPartition partition, Position position) {
        // What was polled from a log that is now truncated is still delivered; what came from a deleted topic is not.
        boolean sameTopic = position.belongsTo(topicIds.getOrDefault(partition, Uuid.ZERO_UUID));
        leases.computeIfPresent(partition, (same, old) -> {
            if (sameTopic && !old.isSettled()) {
                return old;
            }
            // A settled lease goes too: its offset would be committed while the new records are on their way.
            old.end();
            return new Lease(this);
        });
    }

    @Override
    public void missed(TopicPartition partition, long offsets) {
        missed.addAndGet(offsets);
    }

    /** This may be within a poll, so the repair waits for the next commit. */
    @Override
    public void stuck(Set<TopicPartition> partitions) {
        stuck = true;
    }

    /** Fetches no more until all that was polled is settled. */
    void pause() {
        paused = true;
        consumer.unwrap().pause(consumer.unwrap().assignment());
    }

    /** Any thread. */
    void pollSettled() {
        if (paused) {
            consumer.runOnPollingThread(client -> {
                        resumeIfSettled(client);
                    })
                    .subscribe()
                    .with(unused -> {}, closed -> {});
        }
    }

    private void resumeIfSettled(Consumer<?, ?> client) {
        if (paused && leases.values().stream().allMatch(Lease::isSettled)) {
            paused = false;
            client.resume(client.paused());
        }
    }

    Run polled(TopicPartition partition, List<ConsumerRecord<byte[], byte[]>> records) {
        Lease lease = leases.get(partition);
        if (lease == null) {
            // Shutdown has released it.
            lease = new Lease(this);
            lease.end();
        }
        lease.polled(records.size());
        guard().next(partition).ifPresent(next -> topicIds.put(partition, next.topicId()));
        return new Run(partition, lease, records);
    }

    void putBack(TopicPartition partition, OffsetAndMetadata first) {
        consumer.unwrap().seek(partition, first);
    }

    private void release(Collection<TopicPartition> partitions, Duration patience) {
        Map<TopicPartition, Lease> released = Map.copyOf(Maps.filterKeys(leases, Set.copyOf(partitions)::contains));
        if (released.isEmpty()) {
            return;
        }
        leases.keySet().removeAll(released.keySet());
        released.values().forEach(Lease::end);
        if (Uninterruptibles.tryLockUninterruptibly(attempt, patience)) {
            attempt.unlock();
        }
        try {
            Consumer<?, ?> client = consumer.unwrap();
            client.commitSync(progress(released), LAST_COMMIT_TIMEOUT);
        } catch (KafkaException failure) {
            LOG.warnf("%s could not commit, so its last records will be delivered again: %s", name(), failure);
        } finally {
            guard().forget(released.keySet());
            topicIds.keySet().removeAll(released.keySet());
        }
    }

    private Map<TopicPartition, OffsetAndMetadata> progress(Map<TopicPartition, Lease> held) {
        Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
        held.forEach((partition, lease) ->
                lease.toCommit(partition, guard()).ifPresent(offset -> offsets.put(partition, offset)));
        return offsets;
    }
}
