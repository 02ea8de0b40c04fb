package dev.sluice.groups;

import dev.sluice.record.JsonBuffer;
import dev.sluice.record.PageWriter;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/**
 * The records that a member has fetched and its client has not acknowledged, as JSON, numbered in order of arrival.
 * Every page starts at the oldest of them, so a lost page is delivered again by itself, and one number says what a page
 * held. Not thread-safe.
 */
final class Backlog {
    /** What a run weighs by itself, so that runs of transaction markers alone also fill the backlog. */
    private static final int RUN_BYTES = 100;

    /** How many records a page has, and the number that acknowledges them. */
    record Delivery(int records, long through) {}

    /**
     * Consecutive records of one partition.
     *
     * @param next where the partition goes on, which is past any transaction markers that follow the records
     */
    private record Run(TopicPartition partition, long firstNumber, Written records, OffsetAndMetadata next) {
        long firstOffset() {
            return records.isEmpty() ? next.offset() : records.offset(0);
        }
    }

    private final Deque<Run> runs = new ArrayDeque<>();
    private final Map<TopicPartition, Long> positions = new HashMap<>();
    private final JsonBuffer scratch = new JsonBuffer(1024);
    private long numbered;
    private long delivered;
    private int size;
    private long bytes;

    void add(ConsumerRecords<byte[], byte[]> fetched, BiConsumer<ConsumerRecord<byte[], byte[]>, JsonBuffer> writer) {
        fetched.nextOffsets().forEach((partition, next) -> {
            Written records = Written.of(fetched.records(partition), writer, scratch);
            Long before = positions.put(partition, next.offset());
            if (!records.isEmpty() || (before != null && before < next.offset())) {
                runs.addLast(counted(new Run(partition, numbered, records, next), 1));
                numbered += records.size();
            }
        });
    }

    void startAt(TopicPartition partition, long offset) {
        positions.put(partition, offset);
    }

    /** Adds the oldest records to a page. The first goes in, however large. */
    Delivery deliver(PageWriter page, int limit, int maxBytes) {
        int records = 0;
        long through = 0;
        long room = maxBytes;
        for (Run run : runs) {
            Written written = run.records();
            int count = Math.max(written.fitting(limit - records, room), records == 0 && !written.isEmpty() ? 1 : 0);
            if (count > 0) {
                written.addTo(page, count);
                records += count;
                room -= written.bytes(count);
                through = run.firstNumber() + count;
            }
            if (count < written.size()) {
                break;
            }
        }
        delivered = Math.max(delivered, through);
        return new Delivery(records, through);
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
            Written records = run.records();
            if (records.isEmpty() || run.firstNumber() + records.size() <= through) {
                offsets.put(run.partition(), run.next());
            } else {
                int taken = (int) (through - run.firstNumber());
                offsets.put(run.partition(), new OffsetAndMetadata(records.offset(taken - 1) + 1));

                runs.addFirst(counted(new Run(run.partition(), through, records.without(taken), run.next()), 1));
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

    /** Forgets the records, and puts the positions back so that they can be fetched again. */
    void rewind() {
        Map<TopicPartition, Long> acknowledged = acknowledged();
        keepOnly(partition -> false);
        positions.putAll(acknowledged);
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

    /** Whether it has enough to fill so many pages. */
    boolean fills(int pages, int limit, int maxBytes) {
        return size >= pages * limit || bytes >= (long) pages * maxBytes;
    }

    private Run counted(Run run, int sign) {
        size += sign * run.records().size();
        bytes += (long) sign * (RUN_BYTES + run.records().bytes(run.records().size()));
        return run;
    }
}
