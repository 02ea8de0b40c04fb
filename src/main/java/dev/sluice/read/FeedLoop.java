package dev.sluice.read;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.common.collect.Table;
import dev.sluice.cluster.BoundedConsumer;
import dev.sluice.cluster.TopicDirectory;
import dev.sluice.cluster.TopicInfo;
import dev.sluice.memory.Budget;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.InvalidOffsetException;
import org.apache.kafka.clients.consumer.LogTruncationException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.jboss.logging.Logger;

/** One consumer at the end of every followed topic. Its thread runs it, and the changes that are queued for it. */
final class FeedLoop implements AutoCloseable {
    private static final Logger LOG = Logger.getLogger(FeedLoop.class);
    /** Also the longest that a new follower waits for the feed's attention. */
    private static final Duration POLL = Duration.ofMillis(20);

    private static final Duration REVIEW = Duration.ofMillis(100);

    private final TopicDirectory directory;
    private final LogEnds logEnds;
    private final BoundedConsumer consumer;
    private final int fetchBytes;
    private final long allowance;
    private final Budget.Share charge;
    private final AtomicBoolean metadataChanged = new AtomicBoolean();
    private final Map<String, FollowedTopic> topics = new LinkedHashMap<>();
    private final List<FollowedTopic> watched = new ArrayList<>();
    private final Set<TopicPartition> unplaced = new HashSet<>();
    private Instant nextReview = Instant.MIN;

    FeedLoop(ReadConsumers consumers, TopicDirectory directory, LogEnds logEnds, ReadMemory memory) {
        this.directory = directory;
        this.logEnds = logEnds;
        this.fetchBytes = consumers.feedFetchBytes();
        this.allowance = memory.capacity() / 4;
        this.charge = memory.share("the feed");
        this.consumer = consumers.forFeed();
        consumer.onMetadataUpdate(cluster -> metadataChanged.set(true));
    }

    FollowedTopic topic(String name) {
        return topics.computeIfAbsent(name, any -> {
            nextReview = Instant.MIN;
            return new FollowedTopic(name, directory, logEnds);
        });
    }

    boolean isIdle() {
        return topics.isEmpty();
    }

    void turn() throws InterruptedException {
        if (Instant.now().isAfter(nextReview)) {
            review();
        }
        watched.forEach(FollowedTopic::watch);
        if (consumer.assignment().isEmpty()) {
            Thread.sleep(POLL.toMillis());
            return;
        }
        try {
            announce(consumer.poll(POLL));
        } catch (InvalidOffsetException overtaken) {
            if (overtaken instanceof LogTruncationException cut) {
                cut.divergentOffsets()
                        .forEach((partition, end) -> topic(partition.topic()).truncated(partition, end.offset()));
            }
            restart(overtaken.partitions().stream().map(TopicPartition::topic).toList());
        } catch (TopicAuthorizationException denied) {
            restart(denied.unauthorizedTopics());
        } catch (InterruptException stopping) {
            throw new InterruptedException();
        } catch (KafkaException failure) {
            LOG.warnf("Live tails are starting again: %s", failure.toString());
            restart(topics.keySet());
        }
    }

    /** Fetches the topics whose largest fetches fit the allowance, the longest followed first, and watches the others. */
    private void review() {
        nextReview = Instant.now().plus(REVIEW);
        topics.values().removeIf(FollowedTopic::isAbandoned);
        watched.clear();
        Set<TopicPartition> wanted = new HashSet<>();
        Fetches fetches = new Fetches(Set.of(), 0, 0);
        for (FollowedTopic topic : topics.values()) {
            TopicInfo info = topic.review();
            Fetches more = info == null ? null : fetches.with(info, fetchBytes);
            if (more != null && more.bytes() <= allowance) {
                topic.setFetched(true);
                wanted.addAll(topic.partitions());
                fetches = more;
            } else {
                topic.setFetched(false);
                watched.add(topic);
            }
        }
        assign(wanted);
        charge.overdrawTo(fetches.bytes());
        charge.shrinkTo(fetches.bytes());
    }

    /** What the consumer may hold: a fetch from each broker, the JDK's direct buffer, and a record's copy. */
    private record Fetches(Set<Node> brokers, long largest, int partitions) {
        Fetches with(TopicInfo topic, int fetchBytes) {
            return new Fetches(
                    Sets.union(brokers, Set.copyOf(topic.layout().nodes())).immutableCopy(),
                    Math.max(largest, ReadMemory.largestFetchFromOneBroker(topic, fetchBytes)),
                    partitions + topic.partitions());
        }

        long bytes() {
            return (brokers.size() + 2) * largest + (long) partitions * ReadMemory.ASSIGNED_PARTITION_BYTES;
        }
    }

    private void assign(Set<TopicPartition> wanted) {
        if (!wanted.equals(consumer.assignment())) {
            Set<TopicPartition> added =
                    Sets.difference(wanted, consumer.assignment()).immutableCopy();
            consumer.assign(wanted);
            if (!added.isEmpty()) {
                consumer.seekToEnd(added);
            }
            unplaced.addAll(added);
            unplaced.retainAll(wanted);
        }
    }

    private void restart(Collection<String> names) {
        Maps.filterKeys(topics, names::contains).values().forEach(FollowedTopic::loseTrack);
        assign(Sets.filter(consumer.assignment(), partition -> !names.contains(partition.topic())).stream()
                .collect(Collectors.toSet()));
    }

    private void announce(ConsumerRecords<byte[], byte[]> polled) {
        Table<String, TopicPartition, Long> reached = HashBasedTable.create();
        polled.nextOffsets().forEach((partition, next) -> reached.put(partition.topic(), partition, next.offset()));
        for (TopicPartition partition : List.copyOf(unplaced)) {
            try {
                reached.put(partition.topic(), partition, consumer.position(partition, Duration.ZERO));
                unplaced.remove(partition);
            } catch (TimeoutException notYet) {
                LOG.tracef("The end of %s is not known yet", partition);
            }
        }
        if (metadataChanged.getAndSet(false)) {
            // A consumer fetches by topic id, so only now can it have gone on into a topic that was created again.
            topics.values().forEach(FollowedTopic::doubt);
        }
        reached.rowMap().forEach((name, offsets) -> topic(name).announce(offsets, polled));
    }

    @Override
    public void close() {
        charge.shrinkTo(0);
        consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
}
