package dev.sluice.groups;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;

/**
 * The records that a member has fetched and its client has not acknowledged, numbered in order of arrival. Every page
 * starts at the oldest of them, so a lost page is delivered again by itself, and one number says what a page held.
 * Not thread-safe.
 */
final class Backlog {
    /** What a record takes on the heap beyond its bytes; also about what it adds to a page. */
    private static final int OVERHEAD = 160;

    /**
     * Consecutive records of one partition.
     *
     * @param next where the partition goes on, which is past any transaction markers that follow the records
     */
    private record Run(
            TopicPartition partition,
            long firstNumber,
            List<ConsumerRecord<byte[], byte[]>> records,
            OffsetAndMetadata next,
            long bytes) {

        Run(
                TopicPartition partition,
                long firstNumber,
                List<ConsumerRecord<byte[], byte[]>> records,
                OffsetAndMetadata next) {
            this(partition, firstNumber, records, next, weigh(records));
        }

        long firstOffset() {
            return records.isEmpty() ? next.offset() : records.get(0).offset();
        }
    }

    private final Deque<Run> runs = new ArrayDeque<>();
    private final Map<TopicPartition, Long> positions = new HashMap<>();
    private long numbered;
    private long delivered;
    private int size;
    private long bytes;

    void add(ConsumerRecords<byte[], byte[]> fetched) {
        fetched.nextOffsets().forEach((partition, next) -> {
            List<ConsumerRecord<byte[], byte[]>> records = fetched.records(partition);
            Long before = positions.put(partition, next.offset());
            if (!records.isEmpty() || (before != null && before < next.offset())) {
                runs.addLast(counted(new Run(partition, numbered, records, next), 1));
                numbered += records.size();
            }
        });
    }

    /**
     * Offers records, oldest first, until the page refuses one.
     *
     * @return the number that acknowledges those it took
     */
    long deliver(Predicate<ConsumerRecord<byte[], byte[]>> page) {
        long through = 0;
        for (Run run : runs) {
            for (int i = 0; i < run.records().size(); i++) {
                if (!page.test(run.records().get(i))) {
                    return through;
                }
                through = run.firstNumber() + i + 1;
                delivered = Math.max(delivered, through);
            }
        }
        return through;
    }

    /** Drops the records of a page, and gives the offsets to commit. A number that came before gives none. */
    Map<TopicPartition, OffsetAndMetadata> acknowledge(long through) {
        if (through > delivered) {
            throw Token.notIssued();
        }
        Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
        while (!runs.isEmpty()
                && (runs.getFirst().firstNumber() < through
                        || runs.getFirst().records().isEmpty())) {
            Run run = counted(runs.removeFirst(), -1);
            List<ConsumerRecord<byte[], byte[]>> records = run.records();
            if (records.isEmpty() || run.firstNumber() + records.size() <= through) {
                offsets.put(run.partition(), run.next());
            } else {
                int taken = (int) (through - run.firstNumber());
                ConsumerRecord<byte[], byte[]> last = records.get(taken - 1);
                offsets.put(run.partition(), new OffsetAndMetadata(last.offset() + 1, last.leaderEpoch(), ""));
                List<ConsumerRecord<byte[], byte[]>> rest = List.copyOf(records.subList(taken, records.size()));
                runs.addFirst(counted(new Run(run.partition(), through, rest, run.next()), 1));
            }
        }
        return offsets;
    }

    /** Forgets the other partitions, so that no token can commit them. */
    void keepOnly(Predicate<TopicPartition> kept) {
        positions.keySet().removeIf(kept.negate());
        runs.stream().filter(run -> !kept.test(run.partition())).forEach(run -> counted(run, -1));
        runs.removeIf(run -> !kept.test(run.partition()));
    }

    /** For each partition that was fetched from, the offset after its last record here. */
    Map<TopicPartition, Long> positions() {
        return Map.copyOf(positions);
    }

    /** For each partition that was fetched from, the offset up to which it is acknowledged. */
    Map<TopicPartition, Long> acknowledged() {
        Map<TopicPartition, Long> offsets = new HashMap<>(positions);
        runs.descendingIterator().forEachRemaining(run -> offsets.put(run.partition(), run.firstOffset()));
        return offsets;
    }

    /** Whether the client has records that it has yet to acknowledge. */
    boolean awaitsAcknowledgement() {
        return runs.stream().anyMatch(run -> !run.records().isEmpty() && run.firstNumber() < delivered);
    }

    int size() {
        return size;
    }

    boolean holds(int records, long orBytes) {
        return size >= records || bytes >= orBytes;
    }

    private Run counted(Run run, int sign) {
        size += sign * run.records().size();
        bytes += sign * run.bytes();
        return run;
    }

    private static long weigh(List<ConsumerRecord<byte[], byte[]>> records) {
        long weight = OVERHEAD;
        for (ConsumerRecord<byte[], byte[]> record : records) {
            weight += OVERHEAD + record.serializedKeySize() + record.serializedValueSize();
            for (Header header : record.headers().toArray()) {
                byte[] value = header.value();
                weight += OVERHEAD + header.key().length() + (value == null ? 0 : value.length);
            }
        }
        return weight;
    }
}
