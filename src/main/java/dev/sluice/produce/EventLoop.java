package dev.sluice.produce;

import io.vertx.core.Context;
import io.vertx.core.Future;
import java.util.concurrent.CompletableFuture;

/** Brings a request back to its event loop. */
final class EventLoop {
    private EventLoop() {}

    /** Costs no hop when the work is done already, as it mostly is. */
    static <T> Future<T> resume(CompletableFuture<T> work, Context context) {
        return work.isDone() && !work.isCompletedExceptionally()
                ? Future.succeededFuture(work.join())
                : Future.fromCompletionStage(work, context);
    }
}
