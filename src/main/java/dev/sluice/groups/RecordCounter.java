package dev.sluice.groups;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.base.Stopwatch;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Multiset;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.sluice.groups.fetch.FetchRequest;
import dev.sluice.groups.fetch.FetchRequest.Range;
import dev.sluice.groups.fetch.Fetched;
import dev.sluice.groups.fetch.Fetchers;
import dev.sluice.groups.fetch.Turn;
import dev.sluice.position.Position;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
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
    /** In place of a group's name, and of a topic's in the memory account. */
    private static final String NAME = "(the count of lag)";

    private static final int TURN_BYTES = 1 << 20;

    record Span(TopicPartition partition, long start, Position end) {
        long length() {
            return Math.max(0, end.offset() - start);
        }
    }

    private final Fetchers fetchers;
    /** So that watching a quiet group reads nothing. */
    private final Cache<Span, Long> counted = Caffeine.newBuilder()
            .expireAfterWrite(Duration.ofSeconds(30))
            .maximumSize(20_000)
            .build();

    RecordCounter(Fetchers fetchers) {
        this.fetchers = fetchers;
    }

    /** Blocks. */
    Map<Span, Long> count(Set<Span> spans) {
        List<Span> countable = spans.stream()
                .filter(span ->
                        span.length() > 0 && span.length() <= LONGEST_COUNTED && counted.getIfPresent(span) == null)
                .toList();
        try {
            read(Multimaps.index(countable, Span::partition));
        } catch (ExecutionException | TimeoutException failure) {
            LOG.debug("Lag is given in offsets, since the records could not be read", failure);
        }
        return Maps.toMap(spans, span -> Objects.requireNonNullElse(counted.getIfPresent(span), span.length()));
    }

    /** All the spans of a partition have the same end. */
    private void read(ListMultimap<TopicPartition, Span> spans) throws ExecutionException, TimeoutException {
        Map<TopicPartition, Range> unread = new HashMap<>();
        for (TopicPartition partition : spans.keySet()) {
            Position end = spans.get(partition).get(0).end();
            long start =
                    spans.get(partition).stream().mapToLong(Span::start).min().orElseThrow();
            unread.put(partition, new Range(partition, new Position(end.topicId(), start, Optional.empty()), end));
        }
        String reader = Uuid.randomUuid().toString();
        Multiset<Span> counts = HashMultiset.create();
        Stopwatch reading = Stopwatch.createStarted();
        for (long bytes = 0; !unread.isEmpty() && bytes < MAX_BYTES; ) {
            Turn turn = fetchers.fetch(new FetchRequest(reader, NAME, NAME, List.copyOf(unread.values()), TURN_BYTES));
            try {
                Fetched fetched = requireNonNull(
                        Uninterruptibles.getUninterruptibly(turn.result(), MAX_TIME.minus(reading.elapsed())));
                if (fetched.parts().stream().allMatch(part -> part.runs().isEmpty())) {
                    return;
                }
                for (Fetched.Part part : fetched.parts()) {
                    bytes += count(part, spans.get(part.range().partition()), counts, unread);
                }
            } finally {
                turn.abandon();
            }
        }
    }

    /** Gives the bytes that were read. */
    private long count(Fetched.Part part, List<Span> spans, Multiset<Span> counts, Map<TopicPartition, Range> unread) {
        Range range = part.range();
        long bytes = 0;
        for (Fetched.Run run : part.runs()) {
            for (ConsumerRecord<byte[], byte[]> record : run.records()) {
                bytes += record.serializedKeySize() + record.serializedValueSize();
                spans.stream()
                        .filter(span -> span.start() <= record.offset()
                                && record.offset() < span.end().offset())
                        .forEach(counts::add);
            }
            if (run.next().offset() < range.end().offset()) {
                unread.put(range.partition(), new Range(range.partition(), run.next(), range.end()));
            } else {
                spans.forEach(span -> counted.put(span, (long) counts.count(span)));
                unread.remove(range.partition());
            }
        }
        return bytes;
    }
}
