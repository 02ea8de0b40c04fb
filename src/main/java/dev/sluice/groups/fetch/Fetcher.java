package dev.sluice.groups.fetch;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.sluice.cluster.BoundedConsumer;
import dev.sluice.cluster.ClientSettings;
import dev.sluice.groups.fetch.FetchRequest.Range;
import dev.sluice.position.Position;
import dev.sluice.position.PositionGuard;
import dev.sluice.position.Positions;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/**
 * A consumer without a group, which serves one turn after another on a thread of its own. A consumer keeps its last
 * response, and a thread keeps a direct buffer as large as the largest that it has read, so both end together.
 */
final class Fetcher implements PositionGuard.Owner {
    /** A consumer's state and metrics for each partition that it is assigned. */
    static final int PARTITION_BYTES = 4 * 1024;

    private static final Duration TICK = Duration.ofMillis(10);
    /** How long one slow broker holds back the others' records. */
    private static final Duration STRAGGLER_TIMEOUT = Duration.ofMillis(100);

    private static final Duration VALIDATION_TIME = Duration.ofMillis(1_500);
    /** About what a record takes beside its content, both as objects and as JSON. */
    private static final int RECORD_BYTES = 128;

    private static final int EMPTY_BYTES = 256 * 1024;
    private static final ThreadFactory THREADS = new ThreadFactoryBuilder()
            .setNameFormat("sluice-group-fetch-%d")
            .setDaemon(true)
            .build();

    private final ExecutorService thread = Executors.newSingleThreadExecutor(THREADS);
    private final ClientSettings clients;
    private final Positions positions;
    private final int fetchBytes;
    private final Map<TopicPartition, PartitionFetch> turn = new LinkedHashMap<>();
    private final Set<TopicPartition> followed = new HashSet<>();
    private @Nullable BoundedConsumer consumer;
    private @Nullable Traffic traffic;
    private @Nullable PositionGuard guard;
    private Set<Uuid> topicIds = Set.of();
    private volatile String reader = "";
    private long weight;
    private long mostRead;
    private int assigned;
    private boolean stalled;

    Fetcher(ClientSettings clients, Positions positions, int fetchBytes) {
        this.clients = clients;
        this.positions = positions;
        this.fetchBytes = fetchBytes;
    }

    int fetchBytes() {
        return fetchBytes;
    }

    String lastReader() {
        return reader;
    }

    /** Of the last turn's records. */
    long weight() {
        return weight;
    }

    /** What it may hold between turns: responses, and the direct buffer that they came through. */
    long retainedBytes() {
        return EMPTY_BYTES + (long) assigned * PARTITION_BYTES + 2 * mostRead;
    }

    /** Whether a request may still be open, which would hold up the next turn's. */
    boolean isStalled() {
        return stalled;
    }

    /** @param largestFetch the most that the responses of all brokers together can hold */
    CompletableFuture<List<Fetched.Part>> fetch(FetchRequest request, long largestFetch) {
        return CompletableFuture.supplyAsync(() -> run(request, largestFetch), thread);
    }

    private List<Fetched.Part> run(FetchRequest request, long largestFetch) {
        if (consumer == null || traffic == null) {
            consumer = open();
            traffic = new Traffic(consumer);
        }
        traffic.restart();
        PositionGuard guard = assign(consumer, request);
        try {
            poll(consumer, guard, traffic, request.bytes());
            guard.review();
            guard.check(ConsumerRecords.empty());
            mostRead = Math.max(mostRead, Math.min(largestFetch, traffic.bytes()));
            return turn.entrySet().stream()
                    .map(part ->
                            part.getValue().finish(guard.next(part.getKey()).orElse(null)))
                    .toList();
        } finally {
            turn.clear();
        }
    }

    /** A turn that goes on where the last one ended keeps what the consumer has fetched ahead. */
    private PositionGuard assign(BoundedConsumer consumer, FetchRequest request) {
        boolean continues =
                reader.equals(request.reader()) && request.ranges().stream().allMatch(this::isNextOrNew);
        if (guard == null || !continues) {
            followed.clear();
            reader = request.reader();
            guard = positions.guard("group", request.group(), consumer, this);
            consumer.onMetadataUpdate(guard);
        }
        Set<Uuid> ids = request.ranges().stream()
                .flatMap(range -> Stream.of(range.from(), range.end()))
                .filter(Objects::nonNull)
                .map(Position::topicId)
                .collect(Collectors.toSet());
        if (!continues && !ids.equals(topicIds)) {
            // What was fetched ahead from a deleted topic must not pass for the same offsets of its successor.
            consumer.unsubscribe();
        }
        topicIds = ids;
        request.ranges().forEach(range -> turn.put(range.partition(), new PartitionFetch(range)));
        assigned = turn.size();
        Set<TopicPartition> before = consumer.assignment();
        if (!before.equals(turn.keySet())) {
            consumer.assign(turn.keySet());
        }
        for (Range range : request.ranges()) {
            if (followed.add(range.partition()) || !before.contains(range.partition())) {
                guard.follow(range.partition(), startOf(range));
                if (range.from() == null) {
                    consumer.seekToBeginning(List.of(range.partition()));
                }
            }
            if (range.from() != null && !range.from().belongsTo(range.end().topicId())) {
                guard.doubt();
            }
        }
        consumer.resume(turn.keySet());
        if (!continues) {
            // A new assignment is always fetched in the same order, in which one partition could starve the others.
            consumer.pause(Lists.newArrayList(Iterables.skip(turn.keySet(), 1)));
        }
        return guard;
    }

    private boolean isNextOrNew(Range range) {
        return !followed.contains(range.partition())
                || requireNonNull(guard).next(range.partition()).equals(Optional.ofNullable(range.from()));
    }

    /** Told of an epoch that no leader has reached, a consumer takes all metadata for stale, and never fetches again. */
    private static @Nullable Position startOf(Range range) {
        Position from = range.from();
        return from == null
                        || from.leaderEpoch().orElse(-1)
                                <= range.end().leaderEpoch().orElse(-1)
                ? from
                : new Position(from.topicId(), from.offset(), Optional.empty());
    }

    private void poll(BoundedConsumer consumer, PositionGuard guard, Traffic traffic, int bytes) {
        Stopwatch age = Stopwatch.createStarted();
        Stopwatch silence = Stopwatch.createStarted();
        Set<TopicPartition> open = new HashSet<>(turn.keySet());
        // The first request is then on its way while the guard compares ids.
        Duration timeout = Duration.ZERO;
        weight = 0;
        stalled = false;
        while (!open.isEmpty() && weight < bytes && !stalled) {
            ConsumerRecords<byte[], byte[]> polled = guard.check(consumer.poll(timeout));
            timeout = TICK;
            polled.nextOffsets().forEach((partition, next) -> add(consumer, guard, partition, polled, next));
            boolean silent = polled.nextOffsets().isEmpty();
            if (silent) {
                guard.review();
            } else {
                silence.reset().start();
            }
            boolean exhausted = weight == 0 && age.elapsed().compareTo(VALIDATION_TIME) > 0 && traffic.isAnswered();
            boolean closed = closeComplete(consumer, guard, open, exhausted);
            boolean waited = silence.elapsed().compareTo(STRAGGLER_TIMEOUT) > 0;
            if (closed || !silent || waited) {
                consumer.resume(open);
            }
            stalled = !open.isEmpty() && (weight > 0 ? waited : traffic.isDeadFor(ClientSettings.CALL_TIMEOUT));
        }
    }

    private void add(
            BoundedConsumer consumer,
            PositionGuard guard,
            TopicPartition partition,
            ConsumerRecords<byte[], byte[]> polled,
            OffsetAndMetadata next) {
        List<ConsumerRecord<byte[], byte[]>> records = polled.records(partition);
        weight += RECORD_BYTES;
        for (ConsumerRecord<byte[], byte[]> record : records) {
            weight += RECORD_BYTES + record.serializedKeySize() + record.serializedValueSize();
            for (Header header : record.headers()) {
                weight += RECORD_BYTES + (header.value() == null ? 0 : header.value().length);
            }
        }
        requireNonNull(turn.get(partition))
                .add(
                        records,
                        guard.positionOf(partition, next),
                        consumer.currentLag(partition).orElse(0));
    }

    /** Fetches do not wait for records, so a partition that has no more would be asked without pause. */
    private boolean closeComplete(
            BoundedConsumer consumer, PositionGuard guard, Set<TopicPartition> open, boolean exhausted) {
        return open.removeIf(partition -> {
            PartitionFetch fetch = requireNonNull(turn.get(partition));
            guard.next(partition).ifPresent(next -> fetch.checkComplete(next, exhausted));
            if (fetch.isComplete()) {
                consumer.pause(List.of(partition));
            }
            return fetch.isComplete();
        });
    }

    @Override
    public void rewound(TopicPartition partition, Position position) {
        Optional.ofNullable(turn.get(partition)).ifPresent(fetch -> fetch.rewind(position));
    }

    @Override
    public void missed(TopicPartition partition, long offsets) {
        Optional.ofNullable(turn.get(partition)).ifPresent(fetch -> fetch.miss(offsets));
    }

    private BoundedConsumer open() {
        // The thread may have been started by one that cannot see the classes which the settings name.
        Thread.currentThread().setContextClassLoader(Fetcher.class.getClassLoader());
        Map<String, Object> settings = clients.consumer("fetch");
        settings.put(ConsumerConfig.GROUP_PROTOCOL_CONFIG, "classic");
        settings.put(ConsumerConfig.FETCH_MAX_BYTES_CONFIG, fetchBytes);
        // So the broker answers at once. Before Kafka 3.8, the wait is still the deadline of a read from tiered
        // storage.
        settings.put(ConsumerConfig.FETCH_MIN_BYTES_CONFIG, 0);
        settings.put(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, (int) ClientSettings.CALL_TIMEOUT.toMillis());
        settings.putIfAbsent(ConsumerConfig.RETRY_BACKOFF_MS_CONFIG, 20);
        settings.putIfAbsent(ConsumerConfig.RECEIVE_BUFFER_CONFIG, -1);
        return new BoundedConsumer(settings);
    }

    /** Does not wait. The action runs once the consumer has let go of its buffers. */
    void close(Runnable afterwards) {
        thread.execute(() -> {
            try {
                if (consumer != null) {
                    consumer.close(CloseOptions.timeout(Duration.ZERO));
                    consumer = null;
                    guard = null;
                    traffic = null;
                }
            } finally {
                afterwards.run();
            }
        });
        thread.shutdown();
    }
}
