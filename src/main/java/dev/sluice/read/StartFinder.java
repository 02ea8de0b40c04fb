package dev.sluice.read;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.sluice.cluster.TopicInfo;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.function.ObjLongConsumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndTimestamp;
import org.apache.kafka.common.TopicPartition;

/** Turns a {@code from} parameter into offsets. None is past the end, where a cursor would miss the records to come. */
final class StartFinder {
    private static final Duration LONGEST_COUNT = Duration.ofSeconds(20);

    private final Reader reader;
    private final ScanMemory memory;
    private final TopicInfo topic;
    private final Map<TopicPartition, Long> firsts;
    private final Map<TopicPartition, Long> ends;
    private final Instant deadline = Instant.now().plus(LONGEST_COUNT);

    StartFinder(
            Reader reader,
            ScanMemory memory,
            TopicInfo topic,
            Map<TopicPartition, Long> firsts,
            Map<TopicPartition, Long> ends) {
        this.reader = reader;
        this.memory = memory;
        this.topic = topic;
        this.firsts = firsts;
        this.ends = ends;
    }

    Map<TopicPartition, Long> find(Start start) {
        if (start instanceof Start.AtOffset at) {
            return Maps.toMap(
                    ends.keySet(),
                    partition -> Math.max(offset(firsts, partition), Math.min(at.offset(), offset(ends, partition))));
        }
        if (start instanceof Start.AtTime at) {
            Map<TopicPartition, OffsetAndTimestamp> found =
                    reader.consumer().offsetsForTimes(Maps.transformValues(ends, end -> at.millis()));
            return Maps.transformEntries(ends, (partition, end) -> {
                OffsetAndTimestamp first = found.get(partition);
                return first == null ? end : first.offset();
            });
        }
        return beforeEnd(((Start.BeforeEnd) start).records());
    }

    /**
     * Markers and compaction leave offsets without records, so this counts backwards, in growing windows. Where the last
     * window held too many, it is read again to pass over those, which spares a list of offsets.
     */
    private Map<TopicPartition, Long> beforeEnd(int records) {
        Map<TopicPartition, Long> starts = new HashMap<>(ends);
        Map<TopicPartition, Long> lastWindowEnds = new HashMap<>();
        long[] found = new long[topic.partitions()];
        for (long window = records; ; window *= 4) {
            Map<TopicPartition, Long> until = Map.copyOf(Maps.filterEntries(
                    starts,
                    start -> found[start.getKey().partition()] < records
                            && start.getValue() > offset(firsts, start.getKey())));
            if (until.isEmpty()) {
                break;
            }
            for (Map.Entry<TopicPartition, Long> end : until.entrySet()) {
                starts.put(end.getKey(), Math.max(offset(firsts, end.getKey()), end.getValue() - window));
            }
            lastWindowEnds.putAll(until);
            read(starts, until, (partition, offset) -> found[partition.partition()]++);
        }
        lastWindowEnds.keySet().removeIf(partition -> found[partition.partition()] <= records);
        read(starts, lastWindowEnds, (partition, offset) -> {
            if (found[partition.partition()]-- >= records) {
                starts.put(partition, offset);
            }
        });
        return starts;
    }

    private void read(
            Map<TopicPartition, Long> starts, Map<TopicPartition, Long> until, ObjLongConsumer<TopicPartition> each) {
        if (until.isEmpty()) {
            return;
        }
        memory.reserve();
        reader.moveTo(
                Cursor.of(topic, false, Maps.filterKeys(starts, until::containsKey)), until, topic, memory.brokers());
        for (ConsumerRecord<byte[], byte[]> record; (record = reader.next()) != null; ) {
            if (Instant.now().isAfter(deadline)) {
                throw new Problem(
                        ErrorCode.LIMIT_EXCEEDED,
                        "Counting back from the end took over " + LONGEST_COUNT.toSeconds()
                                + " s; ask for fewer records or partitions");
            }
            TopicPartition partition = new TopicPartition(topic.name(), record.partition());
            if (record.offset() < offset(until, partition)) {
                each.accept(partition, record.offset());
            }
        }
    }

    private static long offset(Map<TopicPartition, Long> offsets, TopicPartition partition) {
        return requireNonNull(offsets.get(partition));
    }
}
