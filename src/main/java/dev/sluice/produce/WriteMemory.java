package dev.sluice.produce;

import dev.sluice.memory.Budget;
import dev.sluice.memory.MemoryAccount;
import dev.sluice.memory.Use;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import dev.sluice.produce.body.Decoder;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.Startup;
import io.vertx.core.Future;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.jboss.logging.Logger;

/** Bounds the heap that writes take, from a body's first byte to the broker's answer, and drains them at shutdown. */
@Startup
@Singleton
class WriteMemory {
    /** How long a request waits for memory before it gets a 429. */
    static final Duration PATIENCE = Duration.ofSeconds(3);

    private static final Logger LOG = Logger.getLogger(WriteMemory.class);
    private static final Duration DRAIN_TIME = Duration.ofSeconds(15);
    private static final CompletableFuture<Void> DONE = CompletableFuture.completedFuture(null);
    /** Covers a few records' objects, so that a small body which was admitted is not refused once it is parsed. */
    private static final long HEAD_ROOM = 1024;

    private final WriteConfig.Limits limits;
    private final MemoryAccount account;
    private final Budget budget;
    private final AtomicInteger unfinishedWrites = new AtomicInteger();
    private volatile boolean closing;

    WriteMemory(WriteConfig config, MemoryAccount account, MeterRegistry meters) {
        limits = config.writes();
        this.account = account;
        budget = account.budget(Use.WRITES);
        meters.gauge("sluice.writes.memory.bytes", budget, Budget::used);
    }

    /** A body is there twice while it is put together, and while its records are copied from it. */
    static long costOfHolding(Decoder decoder) {
        return decoder.held() == 0 ? 0 : 2 * decoder.held() + HEAD_ROOM;
    }

    /** The write calls {@link Unsent#finish} when it is over. */
    Unsent begin(String topic) {
        unfinishedWrites.incrementAndGet();
        return new Unsent(topic);
    }

    /** For what a reply holds before it is written. */
    Budget.Share share(String topic) {
        return budget.share(topic);
    }

    /** Charges the topic for a part of a reply until that has left, which a caller that does not read can delay. */
    void holdUntil(Future<Void> written, String topic, long bytes) {
        if (bytes > HEAD_ROOM && !written.isComplete()) {
            Budget.Share unread = budget.share(topic);
            unread.overdrawTo(bytes);
            written.onComplete(any -> unread.shrinkTo(0));
        }
    }

    void checkRecordCount(long records) {
        if (records > limits.maxRecordsPerBody()) {
            throw new Problem(
                    ErrorCode.BODY_TOO_LARGE,
                    "The body has more than " + limits.maxRecordsPerBody()
                            + " records (sluice.writes.max-records-per-body); application/x-ndjson may have any number");
        }
    }

    /** The channel closes its producer later, and in dev mode without waiting. */
    void drain(@Observes ShutdownEvent event) throws InterruptedException {
        closing = true;
        Instant deadline = Instant.now().plus(DRAIN_TIME);
        while (unfinishedWrites.get() > 0 && Instant.now().isBefore(deadline)) {
            Thread.sleep(10);
        }
        if (unfinishedWrites.get() > 0) {
            LOG.errorf("Stopping with writes that Kafka has not acknowledged in %d s", DRAIN_TIME.toSeconds());
        }
    }

    /** What one write holds and has not sent. It moves to the budget for large records and back as its size demands. */
    final class Unsent {
        private final String topic;
        private Budget home = budget;
        private Budget.Share share;

        private Unsent(String topic) {
            this.topic = topic;
            this.share = budget.share(topic);
        }

        CompletableFuture<Void> resize(long size, Duration patience) {
            if (closing) {
                return CompletableFuture.failedFuture(
                        new Problem(ErrorCode.SHUTTING_DOWN, "This replica is shutting down"));
            }
            share.shrinkTo(size);
            Budget suitable = account.budgetFor(Use.WRITES, size);
            Budget.Share next = suitable.equals(home) ? share : suitable.share(topic);
            CompletableFuture<Boolean> grown = next.growTo(size, patience);
            if (next.equals(share) && grown.getNow(false)) {
                return DONE;
            }
            return grown.thenAccept(granted -> {
                if (!granted) {
                    throw account.exhausted(
                            suitable.equals(budget) ? Use.WRITES : Use.LARGE_RECORDS, "Records that wait for Kafka");
                }
                if (!next.equals(share)) {
                    share.shrinkTo(0);
                    share = next;
                    home = suitable;
                }
            });
        }

        long size() {
            return share.size();
        }

        /** Moves a part to a share of its own. */
        Budget.Share split(long size) {
            return share.split(size);
        }

        void release() {
            share.shrinkTo(0);
        }

        void finish() {
            unfinishedWrites.decrementAndGet();
        }
    }
}
