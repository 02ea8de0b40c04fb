package dev.sluice.produce;

import static dev.sluice.json.JsonBuffer.ascii;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.sluice.json.JsonBuffer;
import dev.sluice.problem.Problem;
import dev.sluice.produce.send.Batch;
import dev.sluice.produce.send.OutgoingRecord;
import io.vertx.core.buffer.Buffer;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What the broker has answered to one request so far. It belongs to the request's event loop. */
final class Receipt {
    private static final byte[] COUNT = ascii("{\"count\":");
    private static final byte[] OFFSETS = ascii("\"offsets\":[");
    private static final byte[] PARTITION = ascii("{\"partition\":");
    private static final byte[] OFFSET = ascii(",\"offset\":");
    private static final byte[] CLOSE = ascii("}");

    private final boolean keepsEveryOffset;
    private final RangeSet<Long> writtenIndexes = TreeRangeSet.create();
    private final Map<Integer, OffsetRange> ranges = new TreeMap<>();
    private List<OutgoingRecord> entries = List.of();
    private long accepted;
    private long written;
    private @Nullable Problem failure;

    /** Other writers' records may lie between the first offset and the last. */
    private static final class OffsetRange {
        private long first = Long.MAX_VALUE;
        private long last = -1;
        private long count;
    }

    /** Every offset is kept for a body that is one batch. */
    Receipt(boolean keepsEveryOffset) {
        this.keepsEveryOffset = keepsEveryOffset;
    }

    void accepted(Batch batch) {
        accepted += batch.records().size();
    }

    void answered(Batch batch) {
        List<OutgoingRecord> answers = batch.records();
        if (keepsEveryOffset) {
            entries = answers;
        } else {
            addRanges(answers);
        }
        if (batch.failedRecords() == 0) {
            markWritten(batch.firstIndex(), answers.size());
            return;
        }
        for (OutgoingRecord entry : answers) {
            if (entry.failure() == null) {
                markWritten(entry.index(), 1);
            }
        }
    }

    private void markWritten(long firstIndex, int count) {
        written += count;
        writtenIndexes.add(Range.closedOpen(firstIndex, firstIndex + count));
    }

    private void addRanges(List<OutgoingRecord> answers) {
        int partition = -1;
        OffsetRange range = null;
        for (OutgoingRecord entry : answers) {
            if (entry.failure() == null) {
                if (range == null || entry.partition() != partition) {
                    partition = entry.partition();
                    range = ranges.computeIfAbsent(partition, any -> new OffsetRange());
                }
                range.first = Math.min(range.first, entry.offset());
                range.last = Math.max(range.last, entry.offset());
                range.count++;
            }
        }
    }

    /** The first failure is the one that the caller hears of. */
    void fail(Problem problem) {
        if (failure == null) {
            failure = problem;
        }
    }

    /** A record that was sent and failed comes before whatever ended the reading. */
    void failFirst(Problem problem) {
        failure = problem;
    }

    /** After an aborted transaction. */
    void revoke() {
        written = 0;
        writtenIndexes.clear();
    }

    boolean failed() {
        return failure != null;
    }

    long accepted() {
        return accepted;
    }

    long written() {
        return written;
    }

    List<OutgoingRecord> entries() {
        return entries;
    }

    /** The failure, saying which records are known to be stored. */
    Problem problem() {
        List<Map<String, Long>> which = writtenIndexes.asRanges().stream()
                .<Map<String, Long>>map(
                        range -> ImmutableMap.of("from", range.lowerEndpoint(), "to", range.upperEndpoint() - 1))
                .toList();
        return requireNonNull(failure).with("written", written).with("writtenIndexes", which);
    }

    Buffer toJson() {
        JsonBuffer json = new JsonBuffer(64 + 40 * entries.size())
                .raw(COUNT)
                .number(written)
                .raw(',');
        if (keepsEveryOffset) {
            return appendOffsets(json, CLOSE).raw('}').takeBuffer();
        }
        StringJoiner list = new StringJoiner(",", "\"ranges\":[", "]}");
        ranges.forEach((partition, range) -> list.add("{\"partition\":" + partition + ",\"firstOffset\":" + range.first
                + ",\"lastOffset\":" + range.last + ",\"count\":" + range.count + "}"));
        return json.raw(ascii(list.toString())).takeBuffer();
    }

    /** Appends the {@code offsets} member, closing each record's object with the given text. */
    JsonBuffer appendOffsets(JsonBuffer json, byte[] closing) {
        json.raw(OFFSETS);
        for (int index = 0; index < entries.size(); index++) {
            if (index > 0) {
                json.raw(',');
            }
            OutgoingRecord entry = entries.get(index);
            json.raw(PARTITION)
                    .number(entry.partition())
                    .raw(OFFSET)
                    .number(entry.offset())
                    .raw(closing);
        }
        return json.raw(']');
    }
}
