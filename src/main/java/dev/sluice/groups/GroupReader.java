package dev.sluice.groups;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Maps;
import dev.sluice.cluster.ClientSettings;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.WakeupException;
import org.jboss.logging.Logger;

/**
 * A member's Kafka consumer, which fills its backlog and follows rebalances. A rebalance takes every partition away for
 * a moment; those that come back keep their backlog, so it repeats no record of theirs. One thread uses it, and
 * another may call {@link #wakeup}, after which any method may throw {@link WakeupException} and can be called again.
 */
final class GroupReader implements ConsumerRebalanceListener, AutoCloseable {
    static final Duration TICK = Duration.ofMillis(200);

    private static final Logger LOG = Logger.getLogger(GroupReader.class);

    private final KafkaConsumer<byte[], byte[]> consumer;
    private final Backlog backlog;
    private final MemberFormats formats;
    private final Commits commits;
    private final Runnable beforeRebalance;
    /** Where partitions that have no committed offset start, if not at their beginning. */
    private final Map<TopicPartition, Long> starts;

    private final Map<TopicPartition, Long> unfetched = new HashMap<>();
    private final Stopwatch sincePoll = Stopwatch.createStarted();
    private Set<String> topics = Set.of();
    private boolean rebalancing;
    private boolean replacesMember;

    GroupReader(
            KafkaConsumer<byte[], byte[]> consumer,
            Backlog backlog,
            MemberFormats formats,
            Map<TopicPartition, Long> starts,
            boolean replacesMember,
            Runnable beforeRebalance) {
        this.starts = new HashMap<>(starts);
        this.consumer = consumer;
        this.backlog = backlog;
        this.formats = formats;
        this.commits = new Commits(consumer);
        this.replacesMember = replacesMember;
        this.beforeRebalance = beforeRebalance;
    }

    /** Reads these topics, in the formats that the poll asks for. */
    void follow(Set<String> wanted, PageRequest request) {
        if (formats.change(request, wanted)) {
            backlog.rewind();
            Maps.filterKeys(backlog.positions(), consumer.assignment()::contains)
                    .forEach(consumer::seek);
        }
        if (!wanted.equals(topics)) {
            topics = wanted;
            rebalancing = true;
            // Kafka would retry the commit of a deleted topic until it timed out.
            commits.keepOnly((partition, offset) -> wanted.contains(partition.topic()));
            consumer.subscribe(wanted, this);
        }
    }

    Set<String> topics() {
        return topics;
    }

    Set<TopicPartition> assignment() {
        return consumer.assignment();
    }

    void acknowledge(long through) {
        commits.add(backlog.acknowledge(through));
    }

    /**
     * Says whether all is committed. During a rebalance nothing is sent: the heartbeat thread may have completed it
     * unseen, and Kafka would then take offsets for partitions that have moved.
     */
    boolean commitNow() {
        return rebalancing ? commits.isEmpty() : commits.now();
    }

    /** Waits only if an earlier commit has failed, so that the cause is thrown. */
    void commitWithoutDelay() {
        if (commits.isFailing()) {
            commitNow();
        }
        commitSoon();
    }

    void commitSoon() {
        if (!rebalancing) {
            commits.soon();
        }
    }

    boolean isRebalancing() {
        return rebalancing;
    }

    /** Adds to the backlog, and says whether there was anything to add. */
    boolean fetch(Duration patience) {
        sincePoll.reset().start();
        ConsumerRecords<byte[], byte[]> fetched = consumer.poll(patience);
        if (fetched.nextOffsets().isEmpty()) {
            return false;
        }
        backlog.add(fetched, formats::write);
        // Asked of any other partition, the consumer would send a request to find out.
        fetched.nextOffsets()
                .keySet()
                .forEach(partition ->
                        unfetched.put(partition, consumer.currentLag(partition).orElse(0)));
        return true;
    }

    /** Takes part in rebalances while the backlog is too full to fetch. */
    void attend() {
        if (topics.isEmpty() || sincePoll.elapsed().compareTo(TICK) < 0) {
            return;
        }
        consumer.pause(consumer.assignment());
        try {
            fetch(Duration.ZERO);
        } finally {
            consumer.resume(consumer.paused());
        }
    }

    boolean hasReached(Map<TopicPartition, Long> ends) {
        return ends.entrySet().stream().allMatch(end -> consumer.position(end.getKey()) >= end.getValue());
    }

    /** As far as the last fetches told. */
    long unfetched() {
        return unfetched.values().stream().mapToLong(Long::longValue).sum();
    }

    void wakeup() {
        consumer.wakeup();
    }

    @Override
    public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
        rebalancing = true;
        if (partitions.isEmpty()) {
            return;
        }
        beforeRebalance.run();
        try {
            despiteWakeups(commits::now);
        } catch (KafkaException failure) {
            LOG.debug("A commit before a rebalance failed; it is repeated for the partitions that stay", failure);
        }
    }

    @Override
    public void onPartitionsLost(Collection<TopicPartition> partitions) {
        rebalancing = true;
        backlog.keepOnly(partition -> false);
        commits.keepOnly((partition, offset) -> false);
    }

    @Override
    public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
        Set<TopicPartition> assigned = Set.copyOf(partitions);
        Map<TopicPartition, Long> committed = committed(assigned);
        Map<TopicPartition, Long> acknowledged = backlog.acknowledged();
        // Where the committed offset has overtaken this member, another one had the partition meanwhile.
        backlog.keepOnly(partition -> assigned.contains(partition)
                && committed.getOrDefault(partition, -1L) <= acknowledged.getOrDefault(partition, -1L));
        commits.keepOnly(
                (partition, offset) -> assigned.contains(partition) && committed.getOrDefault(partition, -1L) < offset);
        unfetched.keySet().retainAll(assigned);
        starts.keySet().removeAll(committed.keySet());
        for (TopicPartition partition : assigned) {
            Long start = starts.remove(partition);
            if (start != null) {
                backlog.startAt(partition, start);
                // Stored, so that whoever has the partition next starts at the same place.
                commits.add(Map.of(partition, new OffsetAndMetadata(start)));
            }
        }
        committed.forEach(consumer::seek);
        backlog.positions().forEach(consumer::seek);
        rebalancing = replacesMember;
        if (replacesMember) {
            // Kafka hands a replacement its predecessor's partitions, even where the topics have changed since.
            replacesMember = false;
            consumer.enforceRebalance();
        }
    }

    private Map<TopicPartition, Long> committed(Set<TopicPartition> partitions) {
        try {
            return Group.offsetsOf(despiteWakeups(() -> consumer.committed(partitions)));
        } catch (TimeoutException late) {
            // A bare timeout would pass for one that the member can outlive.
            throw new KafkaException("The assigned partitions have no positions", late);
        }
    }

    /** A rebalance callback cannot be called again. */
    private static <T> T despiteWakeups(Supplier<T> call) {
        Stopwatch trying = Stopwatch.createStarted();
        while (true) {
            try {
                return call.get();
            } catch (WakeupException woken) {
                if (trying.elapsed().compareTo(ClientSettings.PATIENCE) > 0) {
                    throw new TimeoutException(woken);
                }
            }
        }
    }

    /** Commits what is acknowledged, and leaves the group. */
    @Override
    public void close() {
        try {
            consumer.close(CloseOptions.groupMembershipOperation(CloseOptions.GroupMembershipOperation.LEAVE_GROUP)
                    .withTimeout(ClientSettings.PATIENCE));
        } catch (KafkaException failure) {
            LOG.debug("A member did not leave cleanly; Kafka drops it when its session ends", failure);
        }
    }
}
