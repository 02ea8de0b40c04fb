package dev.sluice.read;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Maps;
import dev.sluice.cluster.BoundedConsumer;
import dev.sluice.cluster.ClientSettings;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * One Kafka consumer, and what it has fetched beyond the last page. A read that goes on from there needs no seek, and
 * finds its records waiting. One thread uses it at a time.
 */
final class Reader implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(50);

    private static final Duration RECENT = Duration.ofMillis(500);

    private final KafkaConsumer<byte[], byte[]> consumer;
    private Iterator<ConsumerRecord<byte[], byte[]>> fetched = Collections.emptyIterator();
    private Map<TopicPartition, OffsetAndMetadata> afterFetched = Map.of();
    private Map<TopicPartition, Long> ends = Map.of();
    private Map<TopicPartition, Long> firsts = Map.of();
    private final Stopwatch sinceFirsts = Stopwatch.createStarted();
    private @Nullable Cursor position;

    Reader(ClientSettings clients) {
        Map<String, Object> settings = clients.consumer("read");
        settings.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "none");
        // A fetch that waited at the broker would hold up the next caller's.
        settings.put(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 0);
        settings.put(ConsumerConfig.FETCH_MAX_BYTES_CONFIG, 2 << 20);
        settings.put(ConsumerConfig.RECEIVE_BUFFER_CONFIG, -1);
        // Each change of topic refreshes the metadata, no sooner than this after the last time.
        settings.put(ConsumerConfig.RETRY_BACKOFF_MS_CONFIG, 2);

        consumer = new BoundedConsumer(settings);
    }

    KafkaConsumer<byte[], byte[]> consumer() {
        return consumer;
    }

    boolean standsAt(Cursor cursor) {
        return position != null && position.standsAt(cursor);
    }

    /** Whether no later read could gain from its standing where it does. */
    boolean holdsNothing() {
        return position == null || remaining() == 0;
    }

    /** The reader advances the cursor that it is given. */
    void moveTo(Cursor cursor, Map<TopicPartition, Long> until) {
        if (!standsAt(cursor)) {
            fetched = Collections.emptyIterator();
            afterFetched = Map.of();
            consumer.assign(cursor.partitions());
            cursor.partitions().forEach(partition -> consumer.seek(partition, cursor.offset(partition.partition())));
        }
        position = cursor;
        ends = until;
        // Fetching from past the end of a log is an error.
        consumer.resume(consumer.assignment());
        consumer.pause(
                Maps.filterEntries(until, end -> cursor.offset(end.getKey().partition()) > end.getValue())
                        .keySet());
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

    /** The next record, or null at the ends. Throws a {@link TimeoutException} when the broker sends nothing. */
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
        Instant deadline = Instant.now().plus(ClientSettings.PATIENCE);
        while (remaining() > 0) {
            ConsumerRecords<byte[], byte[]> records = consumer.poll(POLL);
            fetched = records.iterator();
            afterFetched = records.nextOffsets();
            if (fetched.hasNext()) {
                return true;
            }
            passMarkers();
            if (!afterFetched.isEmpty()) {
                deadline = Instant.now().plus(ClientSettings.PATIENCE);
            } else if (Instant.now().isAfter(deadline)) {
                throw new TimeoutException("No records were fetched");
            }
        }
        return false;
    }

    /** Transaction markers and aborted records take offsets, and are never delivered. */
    private void passMarkers() {
        afterFetched.forEach(
                (partition, next) -> requireNonNull(position).advance(partition.partition(), next.offset()));
    }

    @Override
    public void close() {
        consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
}
