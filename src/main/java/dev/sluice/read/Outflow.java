package dev.sluice.read;

import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.http.HttpVersion;
import io.vertx.ext.web.RoutingContext;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Sends a response's body a slice at a time, as fast as the socket takes it. Netty copies whatever it is given into
 * direct memory. Any thread may call; all writing happens on the response's event loop.
 */
final class Outflow {
    private final HttpServerResponse response;
    private final ReadMemory memory;
    private final Consumer<HttpServerResponse> headers;
    private final Context context = Vertx.currentContext();
    private final CompletableFuture<Void> ended = new CompletableFuture<>();
    /** HTTP/2 queues a slice as it is, and a slice keeps all of its buffer alive. */
    private final boolean copiesSlices;

    private boolean blocked;

    interface Source {
        /** Called on the event loop when all earlier slices are sent. Null if there is nothing just now. */
        @Nullable
        Buffer next(int mostBytes);

        /** The client has taken nothing for so long, while a read has waited so long for memory. */
        void stalled(Duration stall, Duration waited);
    }

    /** Runs on the request's event loop. The headers are set when the first byte is sent. */
    Outflow(RoutingContext call, ReadMemory memory, Consumer<HttpServerResponse> headers) {
        this.headers = headers;
        this.response = call.response();
        this.memory = memory;
        this.copiesSlices = call.request().version() == HttpVersion.HTTP_2;
        if (response.closed()) {
            ended.complete(null);
        } else {
            call.addEndHandler(over -> ended.complete(null));
        }
    }

    /** Completes when the response was ended, or the client has gone. */
    CompletableFuture<Void> ended() {
        return ended;
    }

    /** Sends what the source has. */
    void flush(Source source) {
        context.runOnContext(now -> pump(source));
    }

    private void pump(Source source) {
        for (Buffer slice; !blocked && !ended.isDone() && (slice = source.next(memory.sliceBytes())) != null; ) {
            int length = slice.length();
            Future<Void> write = started().write(copiesSlices ? Buffer.buffer(slice.getBytes()) : slice);
            if (!write.succeeded()) {
                awaitSocket(write, length, source);
            }
        }
    }

    private HttpServerResponse started() {
        if (!response.headWritten()) {
            headers.accept(response);
        }
        return response;
    }

    private void awaitSocket(Future<Void> write, int length, Source source) {
        blocked = true;
        long since = System.nanoTime();
        ReadMemory.Holder holder = waited -> source.stalled(Duration.ofNanos(System.nanoTime() - since), waited);
        memory.add(holder);
        Runnable taken = memory.waitsForSocket(length);
        write.onComplete(outcome -> {
            memory.remove(holder);
            taken.run();
            blocked = false;
            if (outcome.succeeded()) {
                pump(source);
            } else {
                ended.complete(null);
            }
        });
    }

    /** What the source still has is not sent. */
    void end() {
        context.runOnContext(now -> {
            if (!ended.isDone() && !response.ended()) {
                started().end();
            }
            ended.complete(null);
        });
    }

    /** Breaks the response off, in a way that its client notices. */
    void abort() {
        context.runOnContext(now -> {
            if (!ended.isDone()) {
                response.reset();
            }
            ended.complete(null);
        });
    }
}
