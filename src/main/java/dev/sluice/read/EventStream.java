package dev.sluice.read;

import io.netty.channel.ChannelOption;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.net.impl.ConnectionBase;
import io.vertx.ext.web.RoutingContext;
import java.util.concurrent.CompletableFuture;

/** A response of server-sent events. Any thread may write; all writing happens on its event loop, in order. */
final class EventStream {
    /** Left to itself the kernel keeps megabytes for each stalled client, and hundreds of them starve every socket. */
    private static final int SOCKET_BUFFER_BYTES = 256 * 1024;

    private final HttpServerResponse response;
    private final Context context = Vertx.currentContext();
    private final CompletableFuture<Void> ended = new CompletableFuture<>();

    /** Runs on the request's event loop. */
    EventStream(RoutingContext call) {
        response = call.response();
        if (call.request().connection() instanceof ConnectionBase connection) {
            connection.channel().config().setOption(ChannelOption.SO_SNDBUF, SOCKET_BUFFER_BYTES);
        }
        if (response.closed()) {
            ended.complete(null);
        } else {
            call.addEndHandler(over -> ended.complete(null));
        }
    }

    /** Completes when the stream was ended, or the client has gone. */
    CompletableFuture<Void> ended() {
        return ended;
    }

    void write(Buffer events, Runnable whenSent) {
        context.runOnContext(now -> {
            if (ended.isDone()) {
                return;
            }
            if (!response.headWritten()) {
                response.setChunked(true)
                        .putHeader("Content-Type", "text/event-stream")
                        .putHeader("Cache-Control", "no-store")
                        .putHeader("X-Accel-Buffering", "no");
            }
            response.write(events).onSuccess(sent -> whenSent.run()).onFailure(gone -> ended.complete(null));
        });
    }

    void end() {
        context.runOnContext(now -> {
            if (ended.complete(null) && !response.ended()) {
                response.end();
            }
        });
    }
}
