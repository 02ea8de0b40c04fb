package dev.sluice.read;

import dev.sluice.memory.MemoryAccount;
import dev.sluice.memory.Use;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.Startup;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerResponse;
import jakarta.inject.Singleton;
import jakarta.ws.rs.core.MediaType;
import java.util.concurrent.atomic.AtomicLong;

/** Sends pages, and bounds the memory of those that slow clients have not taken yet. */
@Startup
@Singleton
class UnsentPages {
    private final long limit;
    private final AtomicLong unsent = new AtomicLong();
    private final Counter bytesRead;

    UnsentPages(MemoryAccount account, MeterRegistry meters) {
        this.limit = account.budget(Use.READS).capacity();
        this.bytesRead = meters.counter("sluice.reads.bytes");
    }

    void send(Buffer page, HttpServerResponse response) {
        int length = page.length();
        // A page that fits the socket's buffer is never held, so small reads go on working.
        if (unsent.get() > limit && length > 16 * 1024) {
            throw new Problem(
                    ErrorCode.OVERLOADED,
                    "Pages that other clients have not taken fill " + limit + " bytes (sluice.reads.unsent-memory)");
        }
        unsent.addAndGet(length);
        bytesRead.increment(length);
        response.putHeader("Content-Type", MediaType.APPLICATION_JSON)
                .end(page)
                .onComplete(over -> unsent.addAndGet(-length));
    }
}
