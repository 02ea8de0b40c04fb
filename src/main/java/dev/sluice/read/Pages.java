package dev.sluice.read;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.RemovalCause;
import com.github.benmanes.caffeine.cache.Scheduler;
import dev.sluice.record.Formats;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Reads pages, and for a client that is working through a backlog, the next one while it is busy with the last. */
@Singleton
class Pages {
    /** Below this, a page is quick to read, and its client is more likely to be browsing. */
    private static final int BACKLOG_PAGE_BYTES = 64 * 1024;

    private static final int MOST_AHEAD = 4;
    private static final Duration KEPT_FOR = Duration.ofSeconds(1);

    private final Reads reads;
    /** Whoever removes a page explicitly owns it. */
    private final Cache<Call, CompletableFuture<Page>> ahead = Caffeine.newBuilder()
            .maximumSize(MOST_AHEAD)
            .expireAfterWrite(KEPT_FOR)
            .scheduler(Scheduler.systemScheduler())
            .executor(Runnable::run)
            .<Call, CompletableFuture<Page>>removalListener((call, page, cause) -> {
                if (cause != RemovalCause.EXPLICIT) {
                    release(page);
                }
            })
            .build();

    private record Call(String topic, String cursor, int limit, Formats formats) {}

    Pages(Reads reads) {
        this.reads = reads;
        reads.memory().add(waited -> {
            for (Call call : List.copyOf(ahead.asMap().keySet())) {
                release(ahead.asMap().remove(call));
            }
        });
    }

    /** The caller must release the page's scan. */
    CompletableFuture<Page> read(Query query, int limit, int waitMillis) {
        if (query.cursor() == null || !query.filter().passesAll()) {
            return new PageRead(reads, query, limit).start(waitMillis);
        }
        CompletableFuture<Page> early =
                ahead.asMap().remove(new Call(query.topic(), query.cursor().toString(), limit, query.formats()));
        return (early == null ? CompletableFuture.<Page>completedFuture(null) : early.exceptionally(failure -> null))
                .thenCompose(page -> {
                    // The end of the log may have moved since a page reached it.
                    if (page != null && !page.scan().end()) {
                        return CompletableFuture.completedFuture(page);
                    }
                    release(early);
                    return new PageRead(reads, query, limit).start(waitMillis);
                })
                .thenApply(page -> readAhead(page, query, limit));
    }

    private Page readAhead(Page page, Query query, int limit) {
        int size = page.json().length();
        if (!page.scan().end()
                && size >= BACKLOG_PAGE_BYTES
                && size <= reads.memory().capacity() / 4
                && reads.memory().isRoomy()) {
            Cursor next = page.scan().cursor();
            ahead.put(
                    new Call(query.topic(), next.toString(), limit, query.formats()),
                    new PageRead(reads, query.atOnceFrom(next), limit).start(0));
        }
        return page;
    }

    private static void release(@Nullable CompletableFuture<Page> unwanted) {
        if (unwanted != null) {
            var unused = unwanted.thenAccept(page -> page.scan().release());
        }
    }
}
