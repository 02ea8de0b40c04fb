package dev.sluice.groups;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.base.Stopwatch;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Multiset;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.sluice.cluster.BoundedConsumer;
import dev.sluice.cluster.ClientSettings;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Semaphore;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jboss.logging.Logger;

/**
 * Says how many records lie between two offsets. Transaction markers, aborted records and compaction all use up
 * offsets, so the difference would show a group that has read everything as behind. Short spans are therefore read and
 * counted, with bounded work; for the others the difference stands.
 */
@Singleton
class RecordCounter {
    private static final Logger LOG = Logger.getLogger(RecordCounter.class);
    private static final int LONGEST_COUNTED = 1_000;
    private static final long MAX_BYTES = 8 << 20;
    private static final Duration MAX_TIME = Duration.ofSeconds(3);

    record Span(TopicPartition partition, long start, long end) {
        long length() {
            return Math.max(0, end - start);
        }
    }

    private final ClientSettings clients;
    /** So that watching a quiet group reads nothing. */
    private final Cache<Span, Long> counted = Caffeine.newBuilder()
            .expireAfterWrite(Duration.ofSeconds(30))
            .maximumSize(20_000)
            .build();

    private final Semaphore readers = new Semaphore(4);

    RecordCounter(ClientSettings clients) {
        this.clients = clients;
    }

    /** Blocks. */
    Map<Span, Long> count(Set<Span> spans) {
        List<Span> countable = spans.stream()
                .filter(span ->
                        span.length() > 0 && span.length() <= LONGEST_COUNTED && counted.getIfPresent(span) == null)
                .toList();
        if (!countable.isEmpty() && Uninterruptibles.tryAcquireUninterruptibly(readers, MAX_TIME)) {
            try (KafkaConsumer<byte[], byte[]> consumer = newConsumer()) {
                read(consumer, Multimaps.index(countable, Span::partition));
            } catch (KafkaException failure) {
                LOG.debug("Lag is given in offsets, since the records could not be read", failure);
            } finally {
                readers.release();
            }
        }
        return Maps.toMap(spans, span -> Objects.requireNonNullElse(counted.getIfPresent(span), span.length()));
    }

    /** All the spans of a partition have the same end. */
    private void read(KafkaConsumer<byte[], byte[]> consumer, ListMultimap<TopicPartition, Span> spans) {
        consumer.assign(spans.keySet());
        spans.asMap()
                .forEach((partition, its) -> consumer.seek(
                        partition, its.stream().mapToLong(Span::start).min().orElseThrow()));
        Multiset<Span> counts = HashMultiset.create();
        Set<TopicPartition> unfinished = new HashSet<>(spans.keySet());
        Stopwatch reading = Stopwatch.createStarted();
        long bytes = 0;
        while (!unfinished.isEmpty() && bytes < MAX_BYTES && reading.elapsed().compareTo(MAX_TIME) < 0) {
            ConsumerRecords<byte[], byte[]> fetched = consumer.poll(GroupReader.TICK);
            for (Map.Entry<TopicPartition, OffsetAndMetadata> next :
                    fetched.nextOffsets().entrySet()) {
                List<Span> its = spans.get(next.getKey());
                for (ConsumerRecord<byte[], byte[]> record : fetched.records(next.getKey())) {
                    bytes += record.serializedKeySize() + record.serializedValueSize();
                    its.stream()
                            .filter(span -> span.start() <= record.offset() && record.offset() < span.end())
                            .forEach(counts::add);
                }
                if (next.getValue().offset() >= its.get(0).end()) {
                    its.forEach(span -> counted.put(span, (long) counts.count(span)));
                    unfinished.remove(next.getKey());
                    consumer.pause(List.of(next.getKey()));
                }
            }
        }
    }

    private KafkaConsumer<byte[], byte[]> newConsumer() {
        Map<String, Object> settings = clients.consumer("lag");
        settings.put(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 0);
        settings.put(ConsumerConfig.FETCH_MAX_BYTES_CONFIG, 1 << 20);

        return new BoundedConsumer(settings);
    }
}
