package dev.sluice.produce;

import dev.sluice.memory.Budget;
import dev.sluice.memory.MemoryAccount;
import dev.sluice.memory.Use;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import dev.sluice.produce.body.Decoder;
import dev.sluice.produce.send.Batch;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.Startup;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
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
    private volatile boolean closing;

    WriteMemory(WriteConfig config, MemoryAccount account, MeterRegistry meters) {
        limits = config.writes();
        this.account = account;
        budget = account.budget(Use.WRITES);
        meters.gauge("sluice.writes.memory.bytes", budget, Budget::used);
    }

    static long costOfHolding(Decoder decoder) {
        return decoder.held() == 0 ? 0 : Batch.costOf(decoder.held()) + HEAD_ROOM;
    }

    Budget.Share share(String topic) {
        return budget.share(topic);
    }

    CompletableFuture<Void> resize(Budget.Share share, long size, Duration patience) {
        if (closing) {
            return CompletableFuture.failedFuture(
                    new Problem(ErrorCode.SHUTTING_DOWN, "This replica is shutting down"));
        }
        share.shrinkTo(size);
        CompletableFuture<Boolean> grown = share.growTo(size, patience);
        return grown.getNow(false) ? DONE : grown.thenAccept(this::requireGranted);
    }

    private void requireGranted(boolean granted) {
        if (!granted) {
            throw account.exhausted(Use.WRITES, "Records that wait for Kafka");
        }
    }

    void checkRecordCount(int records) {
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
        while (budget.used() > 0 && Instant.now().isBefore(deadline)) {
            Thread.sleep(10);
        }
        if (budget.used() > 0) {
            LOG.errorf("Stopping with writes that Kafka has not acknowledged in %d s", DRAIN_TIME.toSeconds());
        }
    }
}
