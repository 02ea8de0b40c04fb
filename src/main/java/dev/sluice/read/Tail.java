package dev.sluice.read;

import dev.sluice.memory.Use;
import dev.sluice.problem.Problem;
import dev.sluice.problem.ProblemResponse;
import dev.sluice.record.RecordWriter;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.json.JsonObject;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/**
 * One live tail. It takes records from the feed while it keeps up, and otherwise reads pages for itself as fast as its
 * client takes them. The feed, the readers and the event loop all call it.
 */
final class Tail implements Follower {
    /** With its last record, a chunk mostly still fits a buffer of 2 MiB. */
    private static final long LARGEST_CHUNK = 2_000_000;

    private static final long RETRY_MILLIS = 1_000;

    private final Reads reads;
    private final Query query;
    private final EventStream events;
    /** How far the feed has seen each partition. */
    private final Map<Integer, Long> heads = new HashMap<>();

    private Cursor cursor;
    private long unsent;
    private State state = State.BEHIND;
    private boolean mustRead;

    private enum State {
        LIVE,
        /** Waits for the client to take what it was sent. */
        BEHIND,
        READING
    }

    private Tail(Reads reads, Query query, Cursor start, EventStream events) {
        this.reads = reads;
        this.query = query;
        this.cursor = start;
        this.events = events;
    }

    /** Completes when the tail is over. It fails, before anything is sent, where the same read of a page would. */
    static CompletableFuture<Void> open(Reads reads, Query query, EventStream events) {
        EventChunk noRecords = new EventChunk((record, json) -> {}, 0);
        return reads.readers()
                .scan(query, noRecords)
                .thenCompose(start -> new Tail(reads, query, start.cursor(), events).follow(start));
    }

    private synchronized CompletableFuture<Void> follow(Scan start) {
        reads.feed().follow(query.topic(), this);
        long heartbeats = reads.vertx().setPeriodic(reads.config().heartbeat().toMillis(), timer -> heartbeat());
        mustRead = !start.end();
        reportMissed(start.missed());
        write(EventChunk.heartbeat(cursor));
        return events.ended().thenRun(() -> {
            reads.vertx().cancelTimer(heartbeats);
            reads.feed().leave(query.topic(), this);
        });
    }

    @Override
    public synchronized void arrived(Arrival arrival) {
        arrival.stretches().forEach(stretch -> heads.put(stretch.partition(), stretch.to()));
        if (state != State.LIVE) {
            return;
        }
        EventChunk chunk = new EventChunk(arrival.json(query.formats()), chunkSize() - unsent);
        boolean keptUp = arrival.stretches().stream().allMatch(stretch -> take(stretch, chunk));
        write(chunk.finish(cursor));
        if (!keptUp) {
            goOn();
        }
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
        heads.clear();
        mustRead = true;
        if (state == State.LIVE) {
            goOn();
        }
    }

    private void goOn() {
        boolean behind = mustRead || cursor.isBefore(heads);
        state = behind ? State.BEHIND : State.LIVE;
        if (behind && unsent <= chunkSize() && !events.ended().isDone()) {
            state = State.READING;
            mustRead = false;
            RecordWriter writer = EventChunk.newWriter();
            EventChunk chunk =
                    new EventChunk((record, json) -> writer.write(record, query.formats(), json), chunkSize());
            var unused = reads.readers().scan(query.atOnceFrom(cursor), chunk).whenComplete((scan, failure) -> {
                if (failure == null) {
                    read(scan, chunk);
                } else {
                    failed(ProblemResponse.problemOf(failure));
                }
            });
        }
    }

    private synchronized void read(Scan scan, EventChunk chunk) {
        cursor = scan.cursor();
        mustRead |= !scan.end();
        reportMissed(scan.missed());
        write(chunk.finish(cursor));
        goOn();
    }

    /** An outage does not end a tail: a browser would not reconnect after the 503 that followed. */
    private synchronized void failed(Problem problem) {
        if (problem.code().isTemporary()) {
            reads.vertx().setTimer(RETRY_MILLIS, timer -> retry());
        } else {
            write(EventChunk.named("problem", ProblemResponse.body(problem).encode()));
            release();
        }
    }

    private synchronized void retry() {
        mustRead = true;
        goOn();
    }

    private void reportMissed(long missed) {
        if (missed > 0) {
            write(EventChunk.named(
                    "missed", new JsonObject().put("missed", missed).encode()));
        }
    }

    private synchronized void heartbeat() {
        if (unsent == 0) {
            write(EventChunk.heartbeat(cursor));
        }
    }

    /** Each tail may have two chunks unsent. */
    private long chunkSize() {
        return Math.min(
                LARGEST_CHUNK,
                reads.account().budget(Use.READS).capacity()
                        / 2
                        / Math.max(1, reads.feed().followers()));
    }

    private void write(Buffer chunk) {
        int length = chunk.length();
        if (length > 0) {
            unsent += length;
            events.write(chunk, () -> sent(length));
        }
    }

    private synchronized void sent(int length) {
        unsent -= length;
        if (state == State.BEHIND) {
            goOn();
        }
    }

    @Override
    public void release() {
        events.end();
    }
}
