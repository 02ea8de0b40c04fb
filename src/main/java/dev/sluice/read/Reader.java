package dev.sluice.read;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import dev.sluice.cluster.BoundedConsumer;
import dev.sluice.cluster.ClientSettings;
import dev.sluice.cluster.TopicInfo;
import dev.sluice.memory.Budget;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * One Kafka consumer, and what it has fetched beyond the last page. A read that goes on from there needs no seek, and
 * finds its records waiting. One thread uses it at a time.
 */
final class Reader implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(50);
    private static final Duration RECENT = Duration.ofMillis(500);

    /** A fetch that waited at the broker would hold up the next caller's. */
    private static final Duration USUAL_FETCH_WAIT = Duration.ZERO;
    /** Before Kafka 3.8, a broker gives up on remote storage when the fetch's wait is over, and sends nothing. */
    private static final Duration REMOTE_FETCH_WAIT = Duration.ofSeconds(2);

    private static final Duration LIKELY_REMOTE_AFTER = Duration.ofMillis(250);

    private final ReadConsumers consumers;
    private final AtomicBoolean metadataChanged = new AtomicBoolean();
    private final Stopwatch sinceFirsts = Stopwatch.createStarted();
    private BoundedConsumer consumer;
    private boolean waitsForRemote;
    /** What the consumer's fetches are charged to between two reads. */
    private Budget.@Nullable Share charge;

    private @Nullable TopicInfo topic;
    private @Nullable TopicInfo lastFetched;
    private @Nullable Cursor position;
    private Map<TopicPartition, Long> ends = Map.of();
    private Map<TopicPartition, Long> firsts = Map.of();
    private Deque<List<TopicPartition>> laterRounds = new ArrayDeque<>();
    private List<TopicPartition> round = List.of();
    private Iterator<ConsumerRecord<byte[], byte[]>> fetched = Collections.emptyIterator();
    private Map<TopicPartition, OffsetAndMetadata> afterFetched = Map.of();

    Reader(ReadConsumers consumers) {
        this.consumers = consumers;
        this.consumer = newConsumer(USUAL_FETCH_WAIT);
    }

    private BoundedConsumer newConsumer(Duration fetchWait) {
        BoundedConsumer made = consumers.forPages(fetchWait);
        made.onMetadataUpdate(cluster -> metadataChanged.set(true));
        return made;
    }

    private void replaceConsumer(boolean forRemote) {
        BoundedConsumer old = consumer;
        consumer = newConsumer(forRemote ? REMOTE_FETCH_WAIT : USUAL_FETCH_WAIT);
        old.close(CloseOptions.timeout(Duration.ZERO));
        waitsForRemote = forRemote;
        lastFetched = null;
        interruptRound();
    }

    /** For questions about offsets. */
    KafkaConsumer<byte[], byte[]> consumer() {
        return consumer;
    }

    /** Since the last call. Only after such a change can the consumer have fetched from a topic's successor. */
    boolean metadataChanged() {
        return metadataChanged.getAndSet(false);
    }

    boolean standsAt(Cursor cursor) {
        return position != null && position.standsAt(cursor);
    }

    /** Whether no later read could gain from its standing where it does. */
    boolean holdsNothing() {
        return position == null || remaining() == 0;
    }

    /** Comes before any read that does not go on from the last. A fetch from a deleted topic would pass for the new one's. */
    void prepareFor(TopicInfo next) {
        if (waitsForRemote
                || (lastFetched != null
                        && lastFetched.name().equals(next.name())
                        && !lastFetched.id().equals(next.id()))) {
            replaceConsumer(false);
        }
    }

    /** The reader advances the cursor that it is given. It fetches from so many brokers at once. */
    void moveTo(Cursor cursor, Map<TopicPartition, Long> until, TopicInfo in, int brokers) {
        boolean goesOn = standsAt(cursor) && until.equals(ends);
        position = cursor;
        ends = until;
        topic = in;
        if (!goesOn) {
            interruptRound();
            laterRounds =
                    Rounds.of(until.keySet().stream().filter(this::isUnread).toList(), in, brokers);
        }
    }

    private void interruptRound() {
        if (!round.isEmpty()) {
            laterRounds.addFirst(round);
        }
        round = List.of();
        fetched = Collections.emptyIterator();
        afterFetched = Map.of();
    }

    /** Charges what it holds to this share from now on, or to none of its own. */
    void chargeTo(Budget.@Nullable Share share) {
        if (charge != null) {
            charge.shrinkTo(0);
        }
        charge = share;
    }

    boolean isCharged() {
        return charge != null;
    }

    /** Gives up what it has fetched, and keeps its place. It does not block. */
    void dropFetched() {
        interruptRound();
        consumer.unsubscribe();
        chargeTo(null);
    }

    /** As {@link #dropFetched}, and first receives the fetch that is under way, which the next read would otherwise. */
    void dropAllFetches() {
        if (!consumer.assignment().isEmpty()) {
            consumer.beginningOffsets(consumer.assignment());
        }
        dropFetched();
    }

    /** Asks the broker where the partitions begin. */
    Map<TopicPartition, Long> firsts(Collection<TopicPartition> partitions) {
        firsts = consumer.beginningOffsets(partitions);
        sinceFirsts.reset().start();
        return firsts;
    }

    /** Of the partitions that it stands in. Asking for each page of a backlog would wait behind the fetch under way. */
    Map<TopicPartition, Long> recentFirsts() {
        Set<TopicPartition> partitions = ends.keySet();
        return sinceFirsts.elapsed().compareTo(RECENT) < 0 && firsts.keySet().equals(partitions)
                ? firsts
                : firsts(partitions);
    }

    Map<TopicPartition, Long> ends() {
        return ends;
    }

    /** The offsets between the cursor and the ends. */
    long remaining() {
        Cursor cursor = requireNonNull(position);
        long remaining = 0;
        for (Map.Entry<TopicPartition, Long> end : ends.entrySet()) {
            remaining += Math.max(0, end.getValue() - cursor.offset(end.getKey().partition()));
        }
        return remaining;
    }

    /** Makes the next read ask the cluster afresh. */
    void losePlace() {
        position = null;
        dropFetched();
    }

    /**
     * The next record, or null at the ends. It may give some from beyond them. Throws a {@link TimeoutException} when
     * the broker sends nothing.
     */
    @Nullable
    ConsumerRecord<byte[], byte[]> next() {
        Cursor cursor = requireNonNull(position);
        if (!fetched.hasNext() && !fetch()) {
            return null;
        }
        ConsumerRecord<byte[], byte[]> record = fetched.next();
        cursor.advance(record.partition(), record.offset() + 1);
        if (!fetched.hasNext()) {
            passMarkers();
        }
        return record;
    }

    private boolean fetch() {
        Stopwatch inVain = Stopwatch.createStarted();
        while (hasUnread(round) || startRound()) {
            ConsumerRecords<byte[], byte[]> records = consumer.poll(POLL);
            fetched = records.iterator();
            afterFetched = records.nextOffsets();
            if (fetched.hasNext()) {
                return true;
            }
            passMarkers();
            if (!afterFetched.isEmpty()) {
                inVain.reset().start();
            } else if (inVain.elapsed().compareTo(ClientSettings.CALL_TIMEOUT) > 0) {
                throw new TimeoutException("No records were fetched");
            } else if (!waitsForRemote && inVain.elapsed().compareTo(LIKELY_REMOTE_AFTER) > 0 && mayBeTiered()) {
                replaceConsumer(true);
            }
        }
        return false;
    }

    private boolean mayBeTiered() {
        Map<String, String> configs = requireNonNull(topic).configs();
        return configs.isEmpty() || Boolean.parseBoolean(configs.get(TopicConfig.REMOTE_LOG_STORAGE_ENABLE_CONFIG));
    }

    private boolean startRound() {
        do {
            round = laterRounds.isEmpty() ? List.of() : laterRounds.remove();
        } while (!round.isEmpty() && !hasUnread(round));
        if (round.isEmpty()) {
            return false;
        }
        lastFetched = topic;
        consumer.assign(round);
        Cursor cursor = requireNonNull(position);
        round.forEach(partition -> consumer.seek(partition, cursor.offset(partition.partition())));
        return true;
    }

    private boolean hasUnread(List<TopicPartition> partitions) {
        return partitions.stream().anyMatch(this::isUnread);
    }

    private boolean isUnread(TopicPartition partition) {
        return requireNonNull(position).isBefore(partition.partition(), ends.getOrDefault(partition, 0L));
    }

    /** Transaction markers and aborted records take offsets, and are never delivered. */
    private void passMarkers() {
        afterFetched.forEach(
                (partition, next) -> requireNonNull(position).advance(partition.partition(), next.offset()));
    }

    @Override
    public void close() {
        chargeTo(null);
        consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
}
