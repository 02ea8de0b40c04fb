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
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Reads one page with a reader that it is lent. */
final class Scanner {
    private static final int RECORDS_BETWEEN_CLOCK_READS = 64;

    private final Reader reader;
    private final Query query;
    private final TopicDirectory topics;
    private long missed;
    private boolean endsAreFresh;

    Scanner(Reader reader, Query query, TopicDirectory topics) {
        this.reader = reader;
        this.query = query;
        this.topics = topics;
    }

    Scan scan(Scan.Sink sink, Duration scanTime) {
        Cursor cursor = position(query.cursor(), true);
        long deadline = System.nanoTime() + scanTime.toNanos();
        long scanned = 0;
        while (!sink.isFull()) {
            ConsumerRecord<byte[], byte[]> record;
            try {
                record = reader.next();
            } catch (OffsetOutOfRangeException overtaken) {
                cursor = overtaken(cursor, overtaken);
                continue;
            }
            if (record == null) {
                break;
            }
            if (query.filter().passes(record)) {
                sink.add(record, cursor);
            }
            if (++scanned % RECORDS_BETWEEN_CLOCK_READS == 0 && System.nanoTime() - deadline > 0) {
                break;
            }
        }
        if (reader.remaining() == 0 && !endsAreFresh) {
            cursor = position(cursor, false);
        }
        return new Scan(cursor.copy(), missed, scanned, reader.remaining());
    }

    private Cursor overtaken(Cursor cursor, OffsetOutOfRangeException failure) {
        long before = missed;
        Cursor moved = position(cursor, false);
        if (missed == before) {
            throw new Problem(
                    ErrorCode.CLUSTER_UNAVAILABLE,
                    "The log of " + KafkaProblems.topic(query.topic()) + " changed during the read",
                    failure);
        }
        return moved;
    }

    /** A read that goes on towards ends that are known already asks the broker only what retention has removed. */
    private Cursor position(@Nullable Cursor given, boolean mayGoOn) {
        boolean goesOn = mayGoOn && given != null && reader.standsAt(given) && reader.remaining() > 0;
        TopicInfo topic = goesOn ? topics.require(query.topic()) : topics.requireAfresh(query.topic());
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
                    new StartFinder(reader, topic, firsts, ends).find(query.start()));
        }
        for (Map.Entry<TopicPartition, Long> first : firsts.entrySet()) {
            int partition = first.getKey().partition();
            missed += Math.max(0, first.getValue() - cursor.offset(partition));
            cursor.advance(partition, first.getValue());
        }
        reader.moveTo(cursor, ends);
        return cursor;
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
