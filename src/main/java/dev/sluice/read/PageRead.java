package dev.sluice.read;

import dev.sluice.record.DeadLetterHeaders;
import dev.sluice.record.PageWriter;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** One call for a page. While it has no records and time is left, it waits on the feed, holding no thread or consumer. */
final class PageRead implements Follower, Scan.Sink {
    private final Reads reads;
    private final Query query;
    private final int limit;
    private final long maxBytes;
    private PageWriter page = new PageWriter();
    private final CompletableFuture<Page> reply = new CompletableFuture<>();
    private Map<Integer, Long> heads = Map.of();
    private int records;
    private long missed;
    private long scanned;
    /** Set while it waits. */
    private @Nullable Scan waitingAt;

    /** Where it stood when it began to follow the feed. */
    private @Nullable Cursor followed;

    private boolean mayWait;

    PageRead(Reads reads, Query query, int limit) {
        this.reads = reads;
        this.query = query;
        this.limit = limit;
        this.maxBytes = reads.config().maxPageSize().asLongValue();
    }

    synchronized CompletableFuture<Page> start(int waitMillis) {
        mayWait = waitMillis > 0;
        if (mayWait) {
            long timer = reads.vertx().setTimer(waitMillis, due -> release());
            var unused = reply.whenComplete((answer, failure) -> {
                reads.vertx().cancelTimer(timer);
                reads.feed().leave(this);
            });
        }
        read(query);
        return reply;
    }

    private void read(Query next) {
        waitingAt = null;
        var unused = reads.readers().scan(next, this).thenAccept(this::scanned).exceptionally(failure -> {
            reply.completeExceptionally(failure);
            return null;
        });
    }

    private synchronized void scanned(Scan scan) {
        scanned += scan.scanned();
        if (records > 0 || missed > 0 || !scan.end() || !mayWait) {
            answer(scan);
            return;
        }
        scan.release();
        waitingAt = scan;
        if (followed == null) {
            followed = scan.cursor();
            reads.feed().follow(query.topic(), scan.cursor().width(), this);
        }
        readIfBehind();
    }

    @Override
    public synchronized void arrived(Arrival arrival) {
        if (followed != null && followed.belongsTo(arrival.topicId())) {
            heads = arrival.heads();
            readIfBehind();
        } else {
            lostTrack();
        }
    }

    private void readIfBehind() {
        if (waitingAt != null && waitingAt.cursor().isBefore(heads)) {
            read(query.from(waitingAt.cursor()));
        }
    }

    @Override
    public synchronized void lostTrack() {
        heads = Map.of();
        if (waitingAt != null) {
            read(query.from(waitingAt.cursor()));
        }
    }

    @Override
    public synchronized void truncated(TopicPartition partition, long end) {
        if (waitingAt != null) {
            waitingAt.cursor().pastEnd(partition, end).ifPresent(problem -> {
                waitingAt = null;
                reply.completeExceptionally(problem);
            });
        }
    }

    /** Looks once more, so that an empty page is true, and a cluster that went down meanwhile is a 503. */
    @Override
    public synchronized void release() {
        mayWait = false;
        lostTrack();
    }

    private void answer(Scan scan) {
        Map<String, Object> members = new LinkedHashMap<>();
        members.put("cursor", scan.cursor().toString());
        members.put("end", scan.end());
        members.put("scanned", scanned);
        members.put("remaining", scan.remaining());
        if (missed > 0) {
            members.put("missed", missed);
        }
        reply.complete(new Page(page.finish(members), scan));
    }

    @Override
    public void add(ConsumerRecord<byte[], byte[]> record, Cursor cursor) {
        if (query.filter().deadLetters() == null) {
            page.add(record, query.formats());
        } else {
            page.add(record, query.formats(), DeadLetterHeaders.asMembers(record.headers()));
        }
        records++;
    }

    @Override
    public void missed(long offsets) {
        missed += offsets;
    }

    @Override
    public long size() {
        return page.size();
    }

    /** A scan that found anything would have been the last, so all of it is this scan's. */
    @Override
    public void clear() {
        page = new PageWriter();
        records = 0;
        missed = 0;
    }

    @Override
    public boolean isFull() {
        return records >= limit || page.size() >= maxBytes;
    }
}
