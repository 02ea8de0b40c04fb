package dev.sluice.read;

import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import dev.sluice.problem.ProblemEvents;
import dev.sluice.problem.ProblemResponse;
import io.netty.channel.ChannelOption;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.net.impl.ConnectionBase;
import io.vertx.ext.web.RoutingContext;
import java.util.concurrent.CompletableFuture;

/** Answers a request with a live tail. */
final class EventStreams {
    /** Left to itself the kernel keeps megabytes for each stalled client, and hundreds of them starve every socket. */
    private static final int SOCKET_BUFFER_BYTES = 256 * 1024;

    private EventStreams() {}

    /** Runs on the request's event loop. Completes when the stream is over, and fails on a problem that will last. */
    static Future<Void> open(Reads reads, Query query, RoutingContext call) {
        if (call.request().connection() instanceof ConnectionBase connection) {
            connection.channel().config().setOption(ChannelOption.SO_SNDBUF, SOCKET_BUFFER_BYTES);
        }
        CompletableFuture<Void> tail = reads.feed().isDraining()
                ? CompletableFuture.failedFuture(new Problem(ErrorCode.SHUTTING_DOWN, "This replica is stopping"))
                : Tail.open(reads, query, new Outflow(call, reads.memory(), ProblemEvents::startStream));
        return Future.fromCompletionStage(tail, Vertx.currentContext()).recover(failure -> {
            Problem problem = ProblemResponse.problemOf(failure);
            return ProblemEvents.sendIfTemporary(call, problem)
                    ? Future.succeededFuture()
                    : Future.failedFuture(problem);
        });
    }
}
