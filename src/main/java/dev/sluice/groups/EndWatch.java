package dev.sluice.groups;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.SetMultimap;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.sluice.cluster.TopicDirectory;
import dev.sluice.cluster.TopicInfo;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.admin.ListOffsetsResult;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.jboss.logging.Logger;

/**
 * Asks Kafka where the members' partitions end, in one call for all of them. A member could wait in a fetch instead, but
 * every such fetch may bring a whole batch at the same moment.
 */
@Singleton
class EndWatch {
    private static final Logger LOG = Logger.getLogger(EndWatch.class);
    private static final long BUSY_MILLIS = 3;
    private static final long QUIET_MILLIS = 20;
    /** For members whose clients are not waiting. */
    private static final long ROUTINE_MILLIS = 250;

    /** How old an id from the directory may be. */
    private static final Duration ID_AGE = Duration.ofSeconds(2);

    private static final int PARTITIONS_A_MILLISECOND = 50;

    private final OffsetLookup lookup;
    private final TopicDirectory directory;
    private final Set<KnownEnds> members = ConcurrentHashMap.newKeySet();
    /** So that a broker that hangs is asked once, and holds up no other. */
    private final Set<TopicPartition> asked = ConcurrentHashMap.newKeySet();

    private final Semaphore hurry = new Semaphore(0);
    private final Stopwatch sinceRoutine = Stopwatch.createStarted();
    private final ScheduledExecutorService thread =
            Executors.newSingleThreadScheduledExecutor(new ThreadFactoryBuilder()
                    .setNameFormat("sluice-end-watch")
                    .setDaemon(true)
                    .build());

    @SuppressWarnings("FutureReturnValueIgnored") // The schedule ends with the executor.
    EndWatch(OffsetLookup lookup, TopicDirectory directory) {
        this.lookup = lookup;
        this.directory = directory;
        thread.scheduleWithFixedDelay(this::round, 0, BUSY_MILLIS, TimeUnit.MILLISECONDS);
    }

    void add(KnownEnds member) {
        members.add(member);
    }

    void remove(KnownEnds member) {
        members.remove(member);
    }

    /** While a member's ends are awaited, they are asked for at once, and then often. */
    void setAwaited(KnownEnds member, boolean awaited) {
        boolean begins = awaited && !member.isAwaited();
        member.setAwaited(awaited);
        if (begins) {
            hurry.release();
        }
    }

    private void round() {
        hurry.drainPermits();
        boolean routine = sinceRoutine.elapsed(TimeUnit.MILLISECONDS) >= ROUTINE_MILLIS;
        if (routine) {
            sinceRoutine.reset().start();
        }
        SetMultimap<TopicPartition, KnownEnds> watchers = HashMultimap.create();
        members.stream()
                .filter(member -> routine || member.isAwaited())
                .forEach(member -> member.partitions().forEach(partition -> watchers.put(partition, member)));
        try {
            ask(watchers);
        } catch (RuntimeException | OutOfMemoryError failure) {
            // Thrown on, it would end the schedule, and no waiting poll would hear of new records again.
            asked.clear();
            LOG.warn("The ends of the groups' partitions could not be asked for", failure);
        }
        try {
            long pause = members.stream().anyMatch(KnownEnds::isAwaited) ? QUIET_MILLIS : ROUTINE_MILLIS;
            TimeUnit.MILLISECONDS.sleep(watchers.keySet().size() / PARTITIONS_A_MILLISECOND);
            var unused = hurry.tryAcquire(pause - BUSY_MILLIS, TimeUnit.MILLISECONDS);
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
        }
    }

    private void ask(SetMultimap<TopicPartition, KnownEnds> watchers) {
        Map<TopicPartition, Uuid> ids = topicIds(watchers.keySet());
        ids.keySet().removeIf(partition -> !asked.add(partition));
        if (ids.isEmpty()) {
            return;
        }
        long asOf = System.nanoTime();
        Set<KnownEnds> changed = ConcurrentHashMap.newKeySet();
        ListOffsetsResult ends = lookup.offsets(ids.keySet(), OffsetSpec.latest());
        CompletableFuture<?>[] answers = ids.entrySet().stream()
                .map(id -> ends.partitionResult(id.getKey())
                        .toCompletionStage()
                        .toCompletableFuture()
                        .thenAccept(end -> watchers.get(id.getKey()).stream()
                                .filter(member -> member.learn(
                                        id.getKey(), OffsetLookup.position(id.getValue(), end), asOf, ID_AGE))
                                .forEach(changed::add))
                        .whenComplete((learnt, failure) -> asked.remove(id.getKey())))
                .toArray(CompletableFuture[]::new);
        // Failures are left to the check that a poll makes before it answers with nothing.
        var unused = CompletableFuture.allOf(answers)
                .whenComplete((all, failure) -> changed.forEach(KnownEnds::announceChange));
    }

    /** Leaves out a partition that is gone, or whose topic is just being looked up. */
    private Map<TopicPartition, Uuid> topicIds(Set<TopicPartition> partitions) {
        Map<String, CompletableFuture<Optional<TopicInfo>>> topics = Maps.toMap(
                OffsetLookup.topicsOf(partitions),
                topic -> directory.find(topic).handle((found, failure) -> Optional.ofNullable(found)));
        Map<TopicPartition, Uuid> ids = new HashMap<>();
        for (TopicPartition partition : partitions) {
            requireNonNull(topics.get(partition.topic()))
                    .getNow(Optional.empty())
                    .filter(topic -> partition.partition() < topic.partitions())
                    .ifPresent(topic -> ids.put(partition, topic.id()));
        }
        return ids;
    }

    @PreDestroy
    void close() {
        thread.shutdownNow();
    }
}
