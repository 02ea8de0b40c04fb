package dev.sluice.read;

import dev.sluice.cluster.TopicDirectory;
import dev.sluice.cluster.TopicInfo;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** One topic in the feed: its followers, and how far each partition has been read. The feed's thread owns it. */
final class FollowedTopic {
    /** Long polls come and go, and should find the topic still followed. */
    private static final Duration LINGER = Duration.ofSeconds(5);

    private final String name;
    private final Set<Follower> followers = new LinkedHashSet<>();
    private final Map<Integer, Long> heads = new HashMap<>();
    private CompletableFuture<TopicInfo> lookup;
    private @Nullable TopicInfo info;
    private Instant lastFollowed = Instant.now();

    FollowedTopic(String name, TopicDirectory topics) {
        this.name = name;
        this.lookup = topics.find(name);
    }

    void add(Follower follower) {
        followers.add(follower);
        follower.arrived(new Arrival(heads.entrySet().stream()
                .map(head -> new Arrival.Stretch(head.getKey(), head.getValue(), head.getValue(), List.of()))
                .toList()));
    }

    void remove(Follower follower) {
        followers.remove(follower);
        lastFollowed = Instant.now();
    }

    boolean isAbandoned() {
        return followers.isEmpty() && Instant.now().isAfter(lastFollowed.plus(LINGER));
    }

    /** The partitions to consume, by the latest lookup. None, for one round, after the topic was replaced. */
    List<TopicPartition> partitions(TopicDirectory topics) {
        if (lookup.isDone()) {
            TopicInfo found = lookup.exceptionally(failure -> null).join();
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
        return IntStream.range(0, info == null ? 0 : info.partitions())
                .mapToObj(partition -> new TopicPartition(name, partition))
                .toList();
    }

    void loseTrack() {
        info = null;
        heads.clear();
        followers.forEach(Follower::lostTrack);
    }

    /** Tells the followers of the partitions that have reached these offsets. */
    void announce(Map<TopicPartition, Long> reached, ConsumerRecords<byte[], byte[]> polled) {
        List<Arrival.Stretch> stretches = new ArrayList<>();
        reached.forEach((partition, to) -> {
            List<ConsumerRecord<byte[], byte[]>> records = polled.records(partition);
            Long from = heads.put(partition.partition(), to);
            long start = from != null
                    ? from
                    : records.isEmpty() ? to : records.get(0).offset();
            stretches.add(new Arrival.Stretch(partition.partition(), start, to, records));
        });
        Arrival arrival = new Arrival(stretches);
        followers.forEach(follower -> follower.arrived(arrival));
    }
}
