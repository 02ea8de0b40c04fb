package dev.sluice.read;

import dev.sluice.cluster.TopicDirectory;
import dev.sluice.cluster.TopicInfo;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * One topic in the feed: its followers, and how far each partition has been read. The feed either fetches its records,
 * or only watches its ends, and then the followers read for themselves. The feed's thread owns it.
 */
final class FollowedTopic {
    /** Long polls come and go, and should find the topic still followed. */
    private static final Duration LINGER = Duration.ofSeconds(5);

    private static final Duration WATCH_EVERY = Duration.ofMillis(25);
    private static final int PARTITIONS_WATCHED_A_MILLI = 10;

    private final String name;
    private final TopicDirectory topics;
    private final LogEnds logEnds;
    private final Set<Follower> followers = new LinkedHashSet<>();
    /** The followers read it too. */
    private Map<Integer, Long> heads = new ConcurrentHashMap<>();

    private CompletableFuture<TopicInfo> lookup;
    private @Nullable TopicInfo info;
    /** Whether the consumer may have gone on into a topic that was created again. */
    private boolean inDoubt;

    private boolean fetched;
    private @Nullable CompletableFuture<Map<TopicPartition, Long>> ends;
    private Instant nextWatch = Instant.MIN;
    private Instant lastFollowed = Instant.now();

    FollowedTopic(String name, TopicDirectory topics, LogEnds logEnds) {
        this.name = name;
        this.topics = topics;
        this.logEnds = logEnds;
        this.lookup = topics.find(name);
    }

    void add(Follower follower) {
        followers.add(follower);
        if (info != null) {
            follower.arrived(new Arrival(
                    info.id(),
                    heads,
                    heads.entrySet().stream()
                            .map(head -> Arrival.Stretch.at(head.getKey(), head.getValue()))
                            .toList()));
        }
    }

    void remove(Follower follower) {
        followers.remove(follower);
        lastFollowed = Instant.now();
    }

    boolean isAbandoned() {
        return followers.isEmpty() && Instant.now().isAfter(lastFollowed.plus(LINGER));
    }

    /** The topic by the latest lookup. Null, for one round, after it was replaced. */
    @Nullable
    TopicInfo review() {
        if (lookup.isDone()) {
            TopicInfo found = lookup.exceptionally(failure -> null).join();
            inDoubt = false;
            if (found == null || (info != null && !info.id().equals(found.id()))) {
                loseTrack();
            } else {
                info = found;
            }
            lookup = found == null
                    ? new CompletableFuture<Void>()
                            .completeOnTimeout(null, 1, TimeUnit.SECONDS)
                            .thenCompose(rested -> topics.find(name))
                    : topics.find(name);
        }
        return info;
    }

    List<TopicPartition> partitions() {
        return IntStream.range(0, info == null ? 0 : info.partitions())
                .mapToObj(partition -> new TopicPartition(name, partition))
                .toList();
    }

    void setFetched(boolean fetchedNow) {
        if (fetched != fetchedNow) {
            fetched = fetchedNow;
            forgetHeads();
        }
    }

    /** Withholds records until the topic has been looked up afresh. */
    void doubt() {
        if (fetched) {
            inDoubt = true;
            topics.forget(name);
            lookup = topics.find(name);
        }
    }

    private boolean isConfirmed(TopicInfo known) {
        return !inDoubt
                || lookup.handle((found, failure) ->
                                failure == null && found.id().equals(known.id()))
                        .getNow(false);
    }

    void loseTrack() {
        info = null;
        forgetHeads();
        followers.forEach(Follower::lostTrack);
    }

    private void forgetHeads() {
        heads = new ConcurrentHashMap<>();
        ends = null;
    }

    void truncated(TopicPartition partition, long end) {
        followers.forEach(follower -> follower.truncated(partition, end));
    }

    /** Asks for the ends now and then, without blocking. */
    void watch() {
        if (ends == null && info != null && Instant.now().isAfter(nextWatch)) {
            nextWatch = Instant.now().plus(WATCH_EVERY).plusMillis(info.partitions() / PARTITIONS_WATCHED_A_MILLI);
            ends = logEnds.of(partitions(), IsolationLevel.READ_COMMITTED).exceptionally(failure -> Map.of());
        }
        if (ends != null && ends.isDone()) {
            Map<TopicPartition, Long> reached = ends.join();
            ends = null;
            announce(reached, ConsumerRecords.empty());
        }
    }

    /** Tells the followers of the partitions that have reached these offsets. */
    void announce(Map<TopicPartition, Long> reached, ConsumerRecords<byte[], byte[]> polled) {
        if (info == null) {
            return;
        }
        boolean withRecords = fetched && isConfirmed(info);
        List<Arrival.Stretch> stretches = new ArrayList<>();
        for (Map.Entry<TopicPartition, Long> end : reached.entrySet()) {
            int partition = end.getKey().partition();
            long to = end.getValue();
            Long from = heads.put(partition, to);
            if (from != null && to < from) {
                loseTrack();
                return;
            }
            if (withRecords) {
                List<ConsumerRecord<byte[], byte[]>> records = polled.records(end.getKey());
                long first = records.isEmpty() ? to : records.get(0).offset();
                stretches.add(new Arrival.Stretch(partition, from == null ? first : from, to, records));
            } else if (from == null || from < to) {
                stretches.add(Arrival.Stretch.at(partition, to));
            }
        }
        if (!stretches.isEmpty()) {
            Arrival arrival = new Arrival(info.id(), heads, stretches);
            followers.forEach(follower -> follower.arrived(arrival));
        }
    }
}
