package dev.sluice.read;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.Startup;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import jakarta.ws.rs.core.MediaType;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** Sends pages, and gives their memory back. A client that does not take its page loses it when others need the room. */
@Startup
@Singleton
class PageSender {
    private static final Duration LONGEST_STALL = Duration.ofSeconds(3);
    /** Reads that merely meet each other wait less than this. */
    private static final Duration SHORTAGE = Duration.ofSeconds(1);

    private final ReadMemory memory;
    private final Counter bytesRead;

    PageSender(ReadMemory memory, MeterRegistry meters) {
        this.memory = memory;
        this.bytesRead = meters.counter("sluice.reads.bytes");
    }

    /** Completes when the response is over. */
    CompletionStage<Void> send(CompletableFuture<Page> reading, RoutingContext call) {
        return Future.fromCompletionStage(reading, Vertx.currentContext())
                .compose(page -> Future.fromCompletionStage(send(page, call)))
                .toCompletionStage();
    }

    /** Runs on the request's event loop. */
    private CompletableFuture<Void> send(Page page, RoutingContext call) {
        int length = page.json().length();
        bytesRead.increment(length);
        Outflow outflow = new Outflow(
                call,
                memory,
                response -> response.putHeader("Content-Type", MediaType.APPLICATION_JSON)
                        .putHeader("Content-Length", Integer.toString(length)));
        Slices slices = new Slices(page.json(), outflow);
        outflow.flush(slices);
        return outflow.ended().thenRun(() -> {
            slices.forget();
            page.scan().release();
        });
    }

    private static final class Slices implements Outflow.Source {
        private final Outflow outflow;
        private Buffer json;
        private int sent;

        Slices(Buffer json, Outflow outflow) {
            this.json = json;
            this.outflow = outflow;
        }

        @Override
        public @Nullable Buffer next(int mostBytes) {
            if (sent == json.length()) {
                outflow.end();
                return null;
            }
            int start = sent;
            sent = Math.min(json.length(), start + mostBytes);
            return json.slice(start, sent);
        }

        @Override
        public void stalled(Duration stall, Duration waited) {
            if (stall.compareTo(LONGEST_STALL) > 0 && waited.compareTo(SHORTAGE) > 0) {
                outflow.abort();
            }
        }

        /** A write that never completes would keep the page alive. */
        void forget() {
            json = Buffer.buffer();
        }
    }
}
