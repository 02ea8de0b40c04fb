package dev.sluice.listener;

import com.google.common.collect.Maps;
import com.google.common.util.concurrent.Uninterruptibles;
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
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jboss.logging.Logger;

/**
 * One consumer of the listener's group. It commits what has been delivered, and gives up a partition only between
 * attempts, so that the next holder neither repeats nor overtakes a batch. SmallRye's strategies close the consumer
 * over a slow record, or commit for partitions that have moved.
 */
final class Member implements KafkaCommitHandler {
    private static final Logger LOG = Logger.getLogger(Member.class);
    static final Duration LAST_COMMIT_TIMEOUT = Duration.ofSeconds(3);

    private final KafkaConsumer<?, ?> consumer;
    private final Duration longestAttempt;
    private final Map<TopicPartition, Lease> leases = new ConcurrentHashMap<>();
    private final ReentrantLock attempt = new ReentrantLock(true);
    private final AtomicBoolean committing = new AtomicBoolean();
    private final Trouble trouble;

    Member(KafkaConsumer<?, ?> consumer, Duration longestAttempt) {
        this.consumer = consumer;
        this.longestAttempt = longestAttempt;
        this.trouble = new Trouble(nameOf(consumer), longestAttempt);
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

    Trouble trouble() {
        return trouble;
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
                    Map<TopicPartition, Lease> held = Map.copyOf(leases);
                    Map<TopicPartition, OffsetAndMetadata> offsets = progress(client, held);
                    if (offsets.isEmpty()) {
                        committing.set(false);
                        return;
                    }
                    client.commitAsync(offsets, (unused, failure) -> {
                        committing.set(false);
                        if (failure == null) {
                            held.forEach((partition, lease) -> Optional.ofNullable(offsets.get(partition))
                                    .ifPresent(offset -> lease.committed(offset.offset())));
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
        partitions.forEach(partition -> leases.put(partition, new Lease(this)));
    }

    @Override
    public void partitionsRevoked(Collection<TopicPartition> partitions) {
        release(partitions, longestAttempt);
    }

    Run polled(TopicPartition partition, List<ConsumerRecord<byte[], byte[]>> records) {
        Lease lease = leases.get(partition);
        if (lease == null) {
            // Shutdown has released it.
            lease = new Lease(this);
            lease.end();
        }
        lease.polled(records.size());
        return new Run(partition, lease, records);
    }

    void putBack(TopicPartition partition, long firstOffset) {
        consumer.unwrap().seek(partition, firstOffset);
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
            client.commitSync(progress(client, released), LAST_COMMIT_TIMEOUT);
        } catch (KafkaException failure) {
            LOG.warnf("%s could not commit, so its last records will be delivered again: %s", name(), failure);
        }
    }

    private static Map<TopicPartition, OffsetAndMetadata> progress(
            Consumer<?, ?> client, Map<TopicPartition, Lease> held) {
        Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
        held.forEach((partition, lease) -> lease.toCommit(position(client, partition))
                .ifPresent(offset -> offsets.put(partition, new OffsetAndMetadata(offset))));
        return offsets;
    }

    private static OptionalLong position(Consumer<?, ?> client, TopicPartition partition) {
        try {
            return OptionalLong.of(client.position(partition, Duration.ZERO));
        } catch (KafkaException notKnownYet) {
            return OptionalLong.empty();
        }
    }
}
