package dev.sluice.read;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.common.collect.Table;
import dev.sluice.cluster.BoundedConsumer;
import dev.sluice.cluster.ClientSettings;
import dev.sluice.cluster.TopicDirectory;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.InvalidOffsetException;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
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
    private final KafkaConsumer<byte[], byte[]> consumer;
    private final Map<String, FollowedTopic> topics = new HashMap<>();
    private final Set<TopicPartition> unplaced = new HashSet<>();
    private Instant nextReview = Instant.MIN;

    FeedLoop(ClientSettings clients, TopicDirectory directory) {
        this.directory = directory;
        Map<String, Object> settings = clients.consumer("tail");
        settings.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "none");
        settings.put(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 100);
        settings.put(ConsumerConfig.FETCH_MAX_BYTES_CONFIG, 4 << 20);
        settings.put(ConsumerConfig.RECEIVE_BUFFER_CONFIG, -1);
        settings.put(ConsumerConfig.RETRY_BACKOFF_MS_CONFIG, 10);
        consumer = new BoundedConsumer(settings);
    }

    FollowedTopic topic(String name) {
        return topics.computeIfAbsent(name, any -> {
            nextReview = Instant.MIN;
            return new FollowedTopic(name, directory);
        });
    }

    boolean isIdle() {
        return topics.isEmpty();
    }

    void turn() throws InterruptedException {
        if (Instant.now().isAfter(nextReview)) {
            review();
        }
        if (consumer.assignment().isEmpty()) {
            Thread.sleep(POLL.toMillis());
            return;
        }
        try {
            announce(consumer.poll(POLL));
        } catch (InvalidOffsetException overtaken) {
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

    private void review() {
        nextReview = Instant.now().plus(REVIEW);
        topics.values().removeIf(FollowedTopic::isAbandoned);
        assign(topics.values().stream()
                .flatMap(topic -> topic.partitions(directory).stream())
                .collect(Collectors.toSet()));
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
        reached.rowMap().forEach((name, offsets) -> topic(name).announce(offsets, polled));
    }

    @Override
    public void close() {
        consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
}
