package dev.sluice.read;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Scheduler;
import dev.sluice.record.Formats;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** Reads pages, and for a client that is working through a backlog, the next one while it is busy with the last. */
@Singleton
class Pages {
    /** Below this, a page is quick to read, and its client is more likely to be browsing. */
    private static final int BACKLOG_PAGE_BYTES = 64 * 1024;

    private static final int MOST_AHEAD = 4;
    private static final Duration KEPT_FOR = Duration.ofSeconds(1);

    private final Reads reads;
    private final Cache<Call, CompletableFuture<Page>> ahead = Caffeine.newBuilder()
            .maximumSize(MOST_AHEAD)
            .expireAfterWrite(KEPT_FOR)
            .scheduler(Scheduler.systemScheduler())
            .executor(Runnable::run)
            .build();

    private record Call(String cursor, int limit, Formats formats) {}

    Pages(Reads reads) {
        this.reads = reads;
    }

    CompletableFuture<Page> read(Query query, int limit, int waitMillis) {
        if (query.cursor() == null || !query.filter().passesAll()) {
            return new PageRead(reads, query, limit).start(waitMillis);
        }
        CompletableFuture<Page> early =
                ahead.asMap().remove(new Call(query.cursor().toString(), limit, query.formats()));
        return (early == null ? CompletableFuture.<Page>completedFuture(null) : early.exceptionally(failure -> null))
                // The end of the log may have moved since a page reached it.
                .thenCompose(page -> page == null || page.scan().end()
                        ? new PageRead(reads, query, limit).start(waitMillis)
                        : CompletableFuture.completedFuture(page))
                .thenApply(page -> readAhead(page, query, limit));
    }

    private Page readAhead(Page page, Query query, int limit) {
        if (!page.scan().end() && page.json().length() >= BACKLOG_PAGE_BYTES) {
            Cursor next = page.scan().cursor();
            ahead.put(
                    new Call(next.toString(), limit, query.formats()),
                    new PageRead(reads, query.atOnceFrom(next), limit).start(0));
        }
        return page;
    }
}
