package dev.sluice.read;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.EvictingQueue;
import com.google.common.collect.Maps;
import dev.sluice.cluster.ClientSettings;
import dev.sluice.cluster.TopicInfo;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndTimestamp;
import org.apache.kafka.common.TopicPartition;

/** Turns a {@code from} parameter into offsets. */
final class StartFinder {
    private final Reader reader;
    private final TopicInfo topic;
    private final Map<TopicPartition, Long> firsts;
    private final Map<TopicPartition, Long> ends;

    StartFinder(Reader reader, TopicInfo topic, Map<TopicPartition, Long> firsts, Map<TopicPartition, Long> ends) {
        this.reader = reader;
        this.topic = topic;
        this.firsts = firsts;
        this.ends = ends;
    }

    Map<TopicPartition, Long> find(Start start) {
        if (start instanceof Start.AtOffset at) {
            return Maps.transformValues(firsts, first -> Math.max(first, at.offset()));
        }
        if (start instanceof Start.AtTime at) {
            Map<TopicPartition, OffsetAndTimestamp> found = reader.consumer()
                    .offsetsForTimes(Maps.transformValues(ends, end -> at.time().toEpochMilli()));
            return Maps.transformEntries(ends, (partition, end) -> {
                OffsetAndTimestamp first = found.get(partition);
                return first == null ? end : first.offset();
            });
        }
        return beforeEnd(((Start.BeforeEnd) start).records());
    }

    /** Markers and compaction leave offsets without records, so this counts backwards, in growing windows. */
    private Map<TopicPartition, Long> beforeEnd(int records) {
        Instant deadline = Instant.now().plus(ClientSettings.PATIENCE);
        Map<TopicPartition, Long> starts = new HashMap<>(ends);
        Map<TopicPartition, Integer> lacking = new HashMap<>(Maps.transformValues(ends, end -> records));
        for (long window = records; ; window *= 4) {
            lacking.entrySet()
                    .removeIf(entry ->
                            entry.getValue() == 0 || offset(starts, entry.getKey()) <= offset(firsts, entry.getKey()));
            if (lacking.isEmpty()) {
                return starts;
            }
            countWindow(window, starts, lacking, deadline);
        }
    }

    private void countWindow(
            long window, Map<TopicPartition, Long> starts, Map<TopicPartition, Integer> lacking, Instant deadline) {
        Map<TopicPartition, Long> until = Maps.toMap(lacking.keySet(), partition -> offset(starts, partition));
        until.forEach((partition, end) -> starts.put(partition, Math.max(offset(firsts, partition), end - window)));
        Map<TopicPartition, Queue<Long>> latest =
                Maps.toMap(until.keySet(), partition -> EvictingQueue.create(requireNonNull(lacking.get(partition))));
        reader.moveTo(Cursor.of(topic, false, Maps.filterKeys(starts, until::containsKey)), until);
        while (reader.remaining() > 0) {
            if (Instant.now().isAfter(deadline)) {
                throw new Problem(
                        ErrorCode.LIMIT_EXCEEDED,
                        "Counting back from the end took over " + ClientSettings.PATIENCE.toSeconds()
                                + " s; ask for fewer records or partitions");
            }
            ConsumerRecord<byte[], byte[]> record = reader.next();
            if (record != null) {
                TopicPartition partition = new TopicPartition(topic.name(), record.partition());
                if (record.offset() < offset(until, partition)) {
                    requireNonNull(latest.get(partition)).add(record.offset());
                } else {
                    reader.consumer().pause(List.of(partition));
                }
            }
        }
        latest.forEach((partition, offsets) -> {
            if (lacking.merge(partition, -offsets.size(), Integer::sum) == 0) {
                starts.put(partition, offsets.element());
            }
        });
    }

    private static long offset(Map<TopicPartition, Long> offsets, TopicPartition partition) {
        return requireNonNull(offsets.get(partition));
    }
}
