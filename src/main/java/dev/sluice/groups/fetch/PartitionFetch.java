package dev.sluice.groups.fetch;

import dev.sluice.groups.fetch.Fetched.Run;
import dev.sluice.position.Position;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** What a turn has found in one partition so far. */
final class PartitionFetch {
    private final FetchRequest.Range range;
    private final List<Run> runs = new ArrayList<>();
    private @Nullable Position rewoundTo;
    private long missed;
    private long lag;
    private boolean complete;

    PartitionFetch(FetchRequest.Range range) {
        this.range = range;
    }

    void add(List<ConsumerRecord<byte[], byte[]>> records, Position next, long lagAfter) {
        runs.add(new Run(records, next, missed));
        missed = 0;
        lag = lagAfter;
    }

    void miss(long offsets) {
        missed += offsets;
    }

    void rewind(Position position) {
        rewoundTo = position;
    }

    boolean isComplete() {
        return complete;
    }

    /**
     * A position past the end, or in another topic than the end, is void or newer than the end. Kafka shows which, given time.
     *
     * @param exhausted whether brokers have long answered with nothing, as they do where compaction has emptied a log's end
     */
    void checkComplete(Position next, boolean exhausted) {
        Position end = range.end();
        complete = exhausted
                || rewoundTo != null
                || (runs.isEmpty()
                        ? next.offset() == end.offset() && next.belongsTo(end.topicId())
                        : next.offset() >= end.offset() && lag == 0);
    }

    Fetched.Part finish(@Nullable Position next) {
        Position end = range.end();
        if (rewoundTo != null || next == null) {
            return new Fetched.Part(range, List.of(), rewoundTo, end, false);
        }
        if (!runs.isEmpty() && next.offset() + lag >= end.offset()) {
            Optional<Integer> epoch = Stream.concat(end.leaderEpoch().stream(), next.leaderEpoch().stream())
                    .max(Integer::compare);
            end = new Position(next.topicId(), next.offset() + lag, epoch);
        }
        Position known =
                runs.isEmpty() ? range.from() : runs.get(runs.size() - 1).next();
        if (missed > 0 || known == null || known.offset() != next.offset()) {
            add(List.of(), next, lag);
        }
        return new Fetched.Part(range, runs, null, end, complete);
    }
}
