package dev.sluice.groups.fetch;

import com.google.common.collect.Maps;
import dev.sluice.cluster.ClientSettings;
import dev.sluice.cluster.KafkaProblems;
import dev.sluice.cluster.TopicDirectory;
import dev.sluice.cluster.TopicInfo;
import dev.sluice.groups.fetch.FetchRequest.Range;
import dev.sluice.memory.Budget;
import dev.sluice.memory.MemoryAccount;
import dev.sluice.memory.Use;
import dev.sluice.position.Positions;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;

/**
 * Fetches records in turns. Each broker answers a fetch with at least one whole batch, so a turn first waits until the
 * budget has room for the largest that its topics allow, and afterwards pays only for what has come.
 */
@Singleton
public class Fetchers {
    private static final Duration MEMORY_TIMEOUT = Duration.ofSeconds(10);
    /** A little over Kafka's default {@code max.message.bytes}. */
    private static final long USUAL_BATCH_BYTES = 1_100_000;
    /** Beside the responses: the thread's direct buffer, and the copy of a record that fills a batch. */
    private static final int COPIES_OF_A_BATCH = 2;

    private static final int MOST_PARTITIONS = 256;

    /** @param batchBytes the most that one broker may send */
    private record Plan(FetchRequest request, Set<TopicPartition> gone, int fetchBytes, long batchBytes, int brokers) {
        long largestFetch() {
            return batchBytes * brokers;
        }
    }

    private final ClientSettings clients;
    private final Positions positions;
    private final TopicDirectory directory;
    private final MemoryAccount account;
    private final GroupMemory memory;
    private final IdleFetchers idle;

    Fetchers(
            ClientSettings clients,
            Positions positions,
            TopicDirectory directory,
            MemoryAccount account,
            GroupMemory memory,
            IdleFetchers idle) {
        this.clients = clients;
        this.positions = positions;
        this.directory = directory;
        this.account = account;
        this.memory = memory;
        this.idle = idle;
    }

    /** Does not block. */
    public Turn fetch(FetchRequest request) {
        Turn turn = new Turn();
        Budget.Share usual = account.budget(Use.GROUPS).share(request.accountName());
        Budget.Share large = account.budget(Use.LARGE_RECORDS).share(request.accountName());
        var unused = describe(request)
                .thenApply(topics -> plan(request, topics))
                .thenCompose(plan -> plan.brokers() == 0
                        ? CompletableFuture.completedFuture(nothing(plan))
                        : reserve(turn, usual, usualCost(plan))
                                .thenCompose(granted -> reserve(turn, large, largeCost(plan)))
                                .thenCompose(granted ->
                                        turn.abandoned ? CompletableFuture.completedFuture(nothing(plan)) : run(plan)))
                .whenComplete((fetched, failure) -> {
                    large.shrinkTo(0);
                    usual.shrinkTo(0);
                    if (failure == null) {
                        turn.result.complete(fetched);
                    } else {
                        turn.result.completeExceptionally(
                                KafkaProblems.of(failure, "the topics of " + KafkaProblems.group(request.group())));
                    }
                });
        return turn;
    }

    private CompletableFuture<Map<String, TopicInfo>> describe(FetchRequest request) {
        Set<String> topics = request.ranges().stream()
                .map(range -> range.partition().topic())
                .collect(Collectors.toSet());
        return ExistingTopics.of(Maps.toMap(topics, directory::find));
    }

    /** Takes the ranges of as many leaders as a third of the budget covers, and at least of one. */
    private Plan plan(FetchRequest request, Map<String, TopicInfo> topics) {
        int fetchBytes = Integer.highestOneBit(request.bytes());
        long batchBytes = topics.values().stream()
                .mapToLong(topic -> topic.largestFetch(fetchBytes)
                        / Math.max(1, topic.layout().nodes().size()))
                .max()
                .orElse(fetchBytes);
        long affordable = Math.max(1, (memory.capacity() / 3 - 2L * request.bytes()) / batchBytes - COPIES_OF_A_BATCH);
        Set<Node> leaders = new HashSet<>();
        Set<TopicPartition> gone = new HashSet<>();
        List<Range> ranges = new ArrayList<>();
        for (Range range : request.ranges()) {
            TopicInfo topic = topics.get(range.partition().topic());
            if (topic == null || range.partition().partition() >= topic.partitions()) {
                gone.add(range.partition());
                continue;
            }
            Node leader = topic.layout().leaderFor(range.partition());
            if (leader != null
                    && ranges.size() < MOST_PARTITIONS
                    && (leaders.size() < affordable || leaders.contains(leader))) {
                leaders.add(leader);
                ranges.add(range);
            }
        }
        return new Plan(
                new FetchRequest(request.reader(), request.group(), request.accountName(), ranges, request.bytes()),
                gone,
                fetchBytes,
                batchBytes,
                leaders.size());
    }

    /** The records count twice, since they are still there when their JSON is. */
    private long usualCost(Plan plan) {
        long batchBytes = isLarge(plan) ? USUAL_BATCH_BYTES : plan.batchBytes();
        return batchBytes * (plan.brokers() + COPIES_OF_A_BATCH)
                + 2L * plan.request().bytes()
                + (long) Fetcher.PARTITION_BYTES * plan.request().ranges().size();
    }

    /** Most topics that allow huge batches hold none, so a turn does not wait until all others have left the budget. */
    private long largeCost(Plan plan) {
        long most = account.budget(Use.LARGE_RECORDS).capacity() * 2 / 3;
        return isLarge(plan) ? Math.min(most, plan.batchBytes() * (plan.brokers() + COPIES_OF_A_BATCH)) : 0;
    }

    private boolean isLarge(Plan plan) {
        return plan.batchBytes() > Math.max(USUAL_BATCH_BYTES, memory.capacity() / 12);
    }

    private CompletableFuture<Void> reserve(Turn turn, Budget.Share share, long bytes) {
        CompletableFuture<Boolean> outcome = share.growTo(bytes, MEMORY_TIMEOUT);
        turn.waitingForMemory = !outcome.isDone();
        return outcome.thenAccept(granted -> {
            turn.waitingForMemory = false;
            if (!granted) {
                throw memory.exhausted();
            }
        });
    }

    private Fetched nothing(Plan plan) {
        return new Fetched(
                List.of(), plan.gone(), false, memory.charge(plan.request().accountName()));
    }

    private CompletableFuture<Fetched> run(Plan plan) {
        FetchRequest request = plan.request();
        Fetcher fetcher = idle.take(request.reader(), plan.fetchBytes())
                .orElseGet(() -> new Fetcher(clients, positions, plan.fetchBytes()));
        CompletableFuture<Fetched> result = new CompletableFuture<>();
        var unused = fetcher.fetch(request, plan.largestFetch()).whenComplete((parts, failure) -> {
            if (failure != null) {
                fetcher.close(() -> result.completeExceptionally(failure));
                return;
            }
            parts.stream()
                    .filter(part -> part.rewoundTo() != null)
                    .forEach(part -> directory.forget(part.range().partition().topic()));
            Charge charge = memory.charge(request.accountName());
            charge.set(2 * fetcher.weight());
            Fetched fetched = new Fetched(parts, plan.gone(), fetcher.weight() >= request.bytes(), charge);
            if (!fetcher.isStalled() && idle.offer(fetcher, fetcher.retainedBytes())) {
                result.complete(fetched);
            } else {
                fetcher.close(() -> result.complete(fetched));
            }
        });
        return result;
    }
}
