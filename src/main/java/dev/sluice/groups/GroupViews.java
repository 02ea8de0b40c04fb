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
import dev.sluice.problem.Parameters;
import jakarta.inject.Singleton;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;

/** Sets groups against the logs that they read. Its calls block. */
@Singleton
class GroupViews {
    private static final Comparator<TopicPartition> IN_ORDER =
            Comparator.comparing(TopicPartition::topic).thenComparingInt(TopicPartition::partition);

    private final Logs logs;
    private final RecordCounter counter;

    GroupViews(Logs logs, RecordCounter counter) {
        this.logs = logs;
        this.counter = counter;
    }

    GroupView of(Group group) {
        return of(List.of(group)).get(0);
    }

    List<GroupView> of(List<Group> groups) {
        Set<TopicPartition> partitions = logs.partitionsOf(
                groups.stream().flatMap(group -> group.topics().stream()).collect(Collectors.toSet()));
        CompletableFuture<Map<TopicPartition, Long>> starts = logs.offsets(partitions, OffsetSpec.earliest());
        Map<TopicPartition, Long> ends = KafkaProblems.await(logs.offsets(partitions, OffsetSpec.latest()));
        ListMultimap<String, TopicPartition> byTopic =
                Multimaps.index(ImmutableList.sortedCopyOf(IN_ORDER, partitions), TopicPartition::topic);
        List<List<Span>> unread = groups.stream()
                .map(group -> group.topics().stream()
                        .flatMap(topic -> byTopic.get(topic).stream())
                        .map(partition -> new Span(
                                partition,
                                Math.max(
                                        group.committed().getOrDefault(partition, 0L),
                                        requireNonNull(
                                                KafkaProblems.await(starts).get(partition))),
                                requireNonNull(ends.get(partition))))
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
                        group.committed().get(span.partition()),
                        span.end(),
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
