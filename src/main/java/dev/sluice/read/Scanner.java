package dev.sluice.read;

import dev.sluice.cluster.KafkaProblems;
import dev.sluice.cluster.TopicDirectory;
import dev.sluice.cluster.TopicInfo;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.LogTruncationException;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Reads one page with a reader that it is lent. */
final class Scanner {
    private static final int RECORDS_BETWEEN_CLOCK_READS = 64;

    private final Reader reader;
    private final ScanMemory memory;
    private final Query query;
    private final TopicDirectory topics;
    private final LogEnds logEnds;
    private boolean endsAreFresh;

    Scanner(Reader reader, ScanMemory memory, Query query, TopicDirectory topics, LogEnds logEnds) {
        this.reader = reader;
        this.memory = memory;
        this.query = query;
        this.topics = topics;
        this.logEnds = logEnds;
    }

    Scan scan(Scan.Sink sink, Duration scanTime) {
        Cursor cursor = query.cursor();
        long scanned = 0;
        try {
            cursor = position(cursor, true, sink);
            if (!sink.isFull() && reader.remaining() > 0) {
                memory.reserve();
                scanned = fill(sink, cursor, scanTime);
            }
        } catch (OffsetOutOfRangeException failure) {
            throw logChanged(cursor, failure);
        }
        if (reader.remaining() == 0 && !endsAreFresh) {
            cursor = position(cursor, false, sink);
        } else if (scanned > 0 && reader.metadataChanged()) {
            cursor.requireTopic(topics.requireAfresh(query.topic()));
        }
        return new Scan(cursor.copy(), scanned, reader.remaining(), memory.finish(sink.size()));
    }

    private long fill(Scan.Sink sink, Cursor cursor, Duration scanTime) {
        long deadline = System.nanoTime() + scanTime.toNanos();
        long scanned = 0;
        while (!sink.isFull() && memory.allows(sink.size())) {
            ConsumerRecord<byte[], byte[]> record = reader.next();
            if (record == null) {
                break;
            }
            if (query.filter().passes(record)) {
                sink.add(record, cursor);
            }
            if ((++scanned % RECORDS_BETWEEN_CLOCK_READS == 0 || query.filter().mayBeSlow())
                    && System.nanoTime() - deadline > 0) {
                break;
            }
        }
        return scanned;
    }

    /** Unless Kafka says that the cursor is past a cut, the scan's next attempt finds what has happened. */
    private Problem logChanged(@Nullable Cursor cursor, OffsetOutOfRangeException failure) {
        if (cursor != null && failure instanceof LogTruncationException cut) {
            cut.divergentOffsets().forEach((partition, end) -> cursor.requireWithin(partition, end.offset()));
        }
        return new Problem(
                ErrorCode.CLUSTER_UNAVAILABLE,
                "The log of " + KafkaProblems.topic(query.topic()) + " changed during the read",
                failure);
    }

    /** A read that goes on towards ends that are known already asks the broker only what retention has removed. */
    private Cursor position(@Nullable Cursor given, boolean mayGoOn, Scan.Sink sink) {
        boolean goesOn = mayGoOn && given != null && reader.standsAt(given) && reader.remaining() > 0;
        TopicInfo topic = goesOn ? topics.require(query.topic()) : lookUpAfresh();
        Cursor cursor = given == null ? null : given.on(topic);
        List<TopicPartition> partitions = cursor == null ? partitionsOf(topic) : cursor.partitions();
        endsAreFresh = !goesOn || partitions.size() != reader.ends().size();
        Map<TopicPartition, Long> firsts =
                !endsAreFresh && query.atOnce() ? reader.recentFirsts() : reader.firsts(partitions);
        Map<TopicPartition, Long> ends = endsAreFresh ? reader.consumer().endOffsets(partitions) : reader.ends();
        if (cursor == null) {
            cursor = Cursor.of(
                    topic,
                    query.partitions().isEmpty(),
                    new StartFinder(reader, memory, topic, firsts, ends).find(query.start()));
        } else if (endsAreFresh) {
            refuseIfTruncated(cursor, ends);
        }
        long missed = 0;
        for (Map.Entry<TopicPartition, Long> first : firsts.entrySet()) {
            int partition = first.getKey().partition();
            missed += Math.max(0, first.getValue() - cursor.offset(partition));
            cursor.advance(partition, first.getValue());
        }
        if (missed > 0) {
            sink.missed(missed);
        }
        reader.moveTo(cursor, ends, topic, memory.brokers());
        return cursor;
    }

    private TopicInfo lookUpAfresh() {
        var unused = reader.metadataChanged();
        TopicInfo topic = topics.requireAfresh(query.topic());
        reader.prepareFor(topic);
        return topic;
    }

    /** A leader that has just been deposed gives an old end, so another client asks again. */
    private void refuseIfTruncated(Cursor cursor, Map<TopicPartition, Long> ends) {
        List<TopicPartition> beyond = ends.entrySet().stream()
                .filter(end -> cursor.offset(end.getKey().partition()) > end.getValue())
                .map(Map.Entry::getKey)
                .toList();
        if (!beyond.isEmpty()) {
            KafkaProblems.await(logEnds.of(beyond, IsolationLevel.READ_UNCOMMITTED))
                    .forEach(cursor::requireWithin);
        }
    }

    private List<TopicPartition> partitionsOf(TopicInfo topic) {
        query.partitions().forEach(topic::requirePartition);
        return IntStream.range(0, topic.partitions())
                .filter(partition ->
                        query.partitions().isEmpty() || query.partitions().contains(partition))
                .mapToObj(partition -> new TopicPartition(topic.name(), partition))
                .toList();
    }
}
