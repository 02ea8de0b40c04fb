package dev.sluice.read;

import com.google.common.primitives.Longs;
import dev.sluice.memory.Budget;
import dev.sluice.problem.Problem;
import dev.sluice.problem.ProblemEvents;
import dev.sluice.problem.ProblemResponse;
import dev.sluice.record.RecordWriter;
import io.vertx.core.buffer.Buffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * One live tail. It takes records from the feed while it keeps up, and otherwise reads pages for itself as fast as its
 * client takes them. The feed, the readers and the event loop all call it.
 */
final class Tail implements Follower, Outflow.Source {
    private static final long SMALLEST_CHUNK = 256 * 1024;
    private static final long LARGEST_CHUNK = 2_000_000;
    /** The more a stalled tail would have to read again, the longer it keeps it: 20 ms for each megabyte. */
    private static final long GRACE_NANOS_A_BYTE = 20;

    private static final long RETRY_MILLIS = 1_000;

    private final Reads reads;
    private final Query query;
    private final Outflow outflow;
    private final UnsentEvents unsent = new UnsentEvents();

    /** How far the feed has seen each partition. */
    private Map<Integer, Long> heads = Map.of();
    /** Behind the last record that is sent, begun or queued. */
    private Cursor cursor;
    /** While there is one, nothing else may be queued. */
    private UnsentChunk.@Nullable Remainder remainder;

    private State state = State.BEHIND;
    private boolean mustRead;
    /** Whether the socket has taken everything. */
    private boolean drained;

    private enum State {
        LIVE,
        /** Waits for the client to take what it was sent. */
        BEHIND,
        READING,
        /** Reads from a place that it has gone back from since. */
        READING_IN_VAIN,
        ENDING
    }

    private Tail(Reads reads, Query query, Cursor start, Outflow outflow) {
        this.reads = reads;
        this.query = query;
        this.cursor = start;
        this.outflow = outflow;
    }

    /** Completes when the tail is over. It fails, before anything is sent, where the same read of a page would. */
    static CompletableFuture<Void> open(Reads reads, Query query, Outflow outflow) {
        EventChunk noRecords = new EventChunk((record, json) -> {}, 0);
        return reads.readers().scan(query, noRecords).thenCompose(start -> {
            start.release();
            return new Tail(reads, query, start.cursor(), outflow).follow(start, noRecords);
        });
    }

    private synchronized CompletableFuture<Void> follow(Scan start, EventChunk opening) {
        reads.feed().follow(query.topic(), cursor.width(), this);
        long heartbeats = reads.vertx().setPeriodic(reads.config().heartbeat().toMillis(), timer -> heartbeat());
        mustRead = !start.end();
        queue(opening.finish(cursor, cursor, start.memory()));
        queue(EventChunk.heartbeat(cursor));
        return outflow.ended().thenRun(() -> {
            reads.vertx().cancelTimer(heartbeats);
            reads.feed().leave(this);
            forgetUnsent();
        });
    }

    @Override
    public synchronized void arrived(Arrival arrival) {
        if (!cursor.belongsTo(arrival.topicId())) {
            lostTrack();
            return;
        }
        heads = arrival.heads();
        // A deserializer or an expression must not hold up the feed's thread.
        if (state == State.LIVE && (query.mayBlock() || !takeAll(arrival))) {
            goOn();
        }
    }

    private boolean takeAll(Arrival arrival) {
        Cursor before = cursor.copy();
        EventChunk chunk = new EventChunk(arrival.json(query.formats()), chunkSize() - unsent.size());
        boolean keptUp = arrival.stretches().stream().allMatch(stretch -> take(stretch, chunk));
        Budget.Share memory = reads.memory().share(query.topic());
        if (!ReadMemory.tryGrow(memory, chunk.size())) {
            cursor = before;
            return false;
        }
        queue(chunk.finish(before, cursor, memory));
        return keptUp;
    }

    private boolean take(Arrival.Stretch stretch, EventChunk chunk) {
        int partition = stretch.partition();
        if (!cursor.isBefore(partition, stretch.to())) {
            return true;
        }
        if (!cursor.follows(partition) || cursor.isBefore(partition, stretch.from())) {
            return false;
        }
        for (ConsumerRecord<byte[], byte[]> record : stretch.records()) {
            if (chunk.isFull()) {
                return false;
            }
            if (record.offset() >= cursor.offset(partition)) {
                cursor.advance(partition, record.offset() + 1);
                if (query.filter().passes(record)) {
                    chunk.add(record, cursor);
                }
            }
        }
        cursor.advance(partition, stretch.to());
        return true;
    }

    @Override
    public synchronized void lostTrack() {
        heads = Map.of();
        mustRead = true;
        if (state == State.LIVE) {
            goOn();
        }
    }

    @Override
    public synchronized void truncated(TopicPartition partition, long end) {
        cursor.pastEnd(partition, end).ifPresent(this::endWith);
    }

    private void goOn() {
        boolean behind = mustRead || cursor.isBefore(heads);
        state = behind ? State.BEHIND : State.LIVE;
        if (behind && (drained || mayReadAhead()) && !outflow.ended().isDone()) {
            state = State.READING;
            mustRead = false;
            RecordWriter writer = EventChunk.newWriter();
            EventChunk chunk = new EventChunk(
                    (record, json) -> writer.write(record, query.formats(), json), remainder == null ? chunkSize() : 1);
            Cursor from = remainder == null ? cursor : cursor.only(remainder.partition(), remainder.offset());
            var unused = reads.readers().scan(query.atOnceFrom(from), chunk).whenComplete((scan, failure) -> {
                if (failure == null) {
                    read(scan, chunk);
                } else {
                    failed(ProblemResponse.problemOf(failure));
                }
            });
        }
    }

    private boolean mayReadAhead() {
        return remainder == null
                && unsent.size() > 0
                && unsent.size() <= chunkSize()
                && reads.memory().isRoomy();
    }

    private synchronized void read(Scan scan, EventChunk chunk) {
        if (state != State.READING) {
            scan.release();
        } else if (remainder == null) {
            // The topic may have gained partitions, which the old cursor would not follow after a rewind.
            Cursor before = cursor.widenedTo(scan.cursor().width());
            cursor = scan.cursor();
            mustRead |= !scan.end();
            queue(chunk.finish(before, cursor, scan.memory()));
        } else {
            queueRemainder(chunk.finish(cursor.copy(), cursor, scan.memory()), remainder);
        }
        if (state != State.ENDING) {
            goOn();
        }
    }

    /** If the record is gone, the client drops the event's beginning and resumes before it. */
    private void queueRemainder(UnsentChunk again, UnsentChunk.Remainder lacking) {
        if (again.skipTo(lacking)) {
            remainder = null;
            mustRead = true;
            queue(again);
        } else {
            again.release();
            release();
        }
    }

    /** An outage does not end a tail. */
    private synchronized void failed(Problem problem) {
        if (problem.code().isTemporary()) {
            reads.vertx().setTimer(RETRY_MILLIS, timer -> retry());
        } else {
            endWith(problem);
        }
    }

    private synchronized void retry() {
        mustRead = true;
        if (state != State.ENDING) {
            goOn();
        }
    }

    private void endWith(Problem problem) {
        if (remainder != null) {
            release();
        } else if (state != State.ENDING) {
            state = State.ENDING;
            queue(ProblemEvents.event(problem));
        }
    }

    private synchronized void heartbeat() {
        if (drained && remainder == null) {
            queue(EventChunk.heartbeat(cursor));
        }
    }

    private long chunkSize() {
        return Longs.constrainToRange(
                reads.memory().capacity() / 4 / Math.max(1, reads.feed().followers()), SMALLEST_CHUNK, LARGEST_CHUNK);
    }

    private void queue(String events) {
        queue(new UnsentChunk(
                Buffer.buffer(events), List.of(), cursor, reads.memory().share(query.topic())));
    }

    private void queue(UnsentChunk chunk) {
        if (chunk.unsent() == 0 || outflow.ended().isDone()) {
            chunk.release();
        } else {
            unsent.add(chunk);
            drained = false;
            outflow.flush(this);
        }
    }

    @Override
    public synchronized @Nullable Buffer next(int mostBytes) {
        Buffer slice = unsent.take(mostBytes);
        drained = slice == null;
        if (state == State.BEHIND) {
            goOn();
        } else if (state == State.ENDING && drained) {
            outflow.end();
        }
        return slice;
    }

    @Override
    public synchronized void stalled(Duration stall, Duration waited) {
        if (stall.toNanos() < unsent.size() * GRACE_NANOS_A_BYTE) {
            return;
        }
        if (state == State.ENDING) {
            outflow.end();
            return;
        }
        UnsentChunk.Rewind rewind = unsent.cut();
        if (rewind != null) {
            cursor = rewind.cursor();
            remainder = rewind.remainder();
            mustRead = true;
            state = state == State.LIVE || state == State.BEHIND ? State.BEHIND : State.READING_IN_VAIN;
        }
    }

    private synchronized void forgetUnsent() {
        state = State.ENDING;
        unsent.clear();
    }

    @Override
    public synchronized void release() {
        state = State.ENDING;
        outflow.end();
    }
}
