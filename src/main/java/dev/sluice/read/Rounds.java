package dev.sluice.read;

import com.google.common.collect.Lists;
import dev.sluice.cluster.TopicInfo;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.TopicPartition;

/**
 * Divides partitions into rounds that a consumer reads one after the other. It holds a fetch from each broker, and its
 * polls take longer with each partition, so a round has few of both. Most topics make one round.
 */
final class Rounds {
    static final int MOST_PARTITIONS = 256;

    private Rounds() {}

    static Deque<List<TopicPartition>> of(List<TopicPartition> partitions, TopicInfo topic, int brokers) {
        List<List<TopicPartition>> byLeader = List.copyOf(partitions.stream()
                .collect(Collectors.groupingBy(partition ->
                        Optional.ofNullable(topic.layout().partition(partition)).map(PartitionInfo::leader)))
                .values());
        List<List<TopicPartition>> rounds = new ArrayList<>();
        for (List<List<TopicPartition>> leaders : Lists.partition(byLeader, brokers)) {
            rounds.addAll(Lists.partition(leaders.stream().flatMap(List::stream).toList(), MOST_PARTITIONS));
        }
        // In a fixed order, a client that never catches up with the first round would never see the second.
        Collections.shuffle(rounds);
        return new ArrayDeque<>(rounds);
    }
}
