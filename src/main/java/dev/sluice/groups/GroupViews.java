package dev.sluice.groups;

import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import dev.sluice.cluster.KafkaProblems;
import dev.sluice.groups.GroupView.GroupMember;
import dev.sluice.groups.GroupView.HeldPartition;
import dev.sluice.groups.GroupView.PartitionProgress;
import dev.sluice.groups.RecordCounter.Span;
import dev.sluice.position.Position;
import dev.sluice.problem.Parameters;
import jakarta.inject.Singleton;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;

/** Sets groups against the logs that they read. Its calls block. */
@Singleton
class GroupViews {
    private static final Comparator<TopicPartition> IN_ORDER =
            Comparator.comparing(TopicPartition::topic).thenComparingInt(TopicPartition::partition);

    private final OffsetLookup lookup;
    private final RecordCounter counter;

    GroupViews(OffsetLookup lookup, RecordCounter counter) {
        this.lookup = lookup;
        this.counter = counter;
    }

    GroupView of(Group group) {
        return of(List.of(group)).get(0);
    }

    List<GroupView> of(List<Group> groups) {
        Map<TopicPartition, Uuid> partitions = lookup.partitionsOf(
                groups.stream().flatMap(group -> group.topics().stream()).collect(Collectors.toSet()));
        CompletableFuture<Map<TopicPartition, Position>> starts = lookup.positions(partitions, OffsetSpec.earliest());
        Map<TopicPartition, Position> ends = KafkaProblems.await(lookup.positions(partitions, OffsetSpec.latest()));
        ListMultimap<String, TopicPartition> byTopic =
                Multimaps.index(ImmutableList.sortedCopyOf(IN_ORDER, partitions.keySet()), TopicPartition::topic);
        List<List<Span>> unread = groups.stream()
                .map(group -> group.topics().stream()
                        .flatMap(topic -> byTopic.get(topic).stream())
                        .map(partition -> {
                            Position start =
                                    requireNonNull(KafkaProblems.await(starts).get(partition));
                            long committed =
                                    group.offsetIn(partition, start.topicId()).orElse(0L);
                            return new Span(
                                    partition,
                                    Math.max(committed, start.offset()),
                                    requireNonNull(ends.get(partition)));
                        })
                        .toList())
                .toList();
        Map<Span, Long> lags = counter.count(ImmutableSet.copyOf(Iterables.concat(unread)));
        return IntStream.range(0, groups.size())
                .mapToObj(i -> view(groups.get(i), unread.get(i), lags))
                .toList();
    }

    private static GroupView view(Group group, List<Span> unread, Map<Span, Long> lags) {
        Map<TopicPartition, String> holders = new HashMap<>();
        group.members()
                .forEach(member -> member.assignment()
                        .topicPartitions()
                        .forEach(partition -> holders.put(partition, member.consumerId())));
        List<PartitionProgress> partitions = unread.stream()
                .map(span -> new PartitionProgress(
                        span.partition().topic(),
                        span.partition().partition(),
                        group.offsetIn(span.partition(), span.end().topicId()).orElse(null),
                        span.end().offset(),
                        requireNonNull(lags.get(span)),
                        holders.get(span.partition())))
                .toList();
        return new GroupView(
                group.name(),
                Parameters.spelling(group.state()),
                partitions.stream().mapToLong(PartitionProgress::lag).sum(),
                List.copyOf(group.topics()),
                group.members().stream()
                        .map(GroupViews::view)
                        .sorted(Comparator.comparing(GroupMember::id))
                        .toList(),
                partitions);
    }

    private static GroupMember view(MemberDescription member) {
        List<HeldPartition> held = member.assignment().topicPartitions().stream()
                .sorted(IN_ORDER)
                .map(partition -> new HeldPartition(partition.topic(), partition.partition()))
                .toList();
        return new GroupMember(
                member.consumerId(), member.clientId(), CharMatcher.is('/').trimLeadingFrom(member.host()), held);
    }
}
