package dev.sluice.produce;

import dev.sluice.problem.Problem;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpVersion;

/** Feeds a request's body to a consumer, and reads on only when that has finished with a chunk. */
final class BodyPump {
    private static final byte[] NOTHING = {};

    private final HttpServerRequest request;
    private final ChunkConsumer consumer;
    private final Promise<Void> finished = Promise.promise();
    private Future<Void> current = Future.succeededFuture();

    interface ChunkConsumer {
        Future<Void> accept(byte[] chunk, boolean last);
    }

    private BodyPump(HttpServerRequest request, ChunkConsumer consumer) {
        this.request = request;
        this.consumer = consumer;
    }

    /** Takes a paused request. Fails with the consumer's failure, or when the client goes away. */
    static Future<Void> run(HttpServerRequest request, ChunkConsumer consumer) {
        if (request.response().closed()) {
            return Future.failedFuture(cutOff());
        }
        BodyPump pump = new BodyPump(request, consumer);
        if (request.isEnded()) {
            pump.feed(NOTHING, true);
            return pump.finished.future();
        }
        if (expectsContinue(request)) {
            request.response().writeContinue();
        }
        request.handler(chunk -> pump.feed(chunk.getBytes(), false))
                .endHandler(end -> pump.feed(NOTHING, true))
                .exceptionHandler(failure -> pump.cut())
                .resume();
        return pump.finished.future();
    }

    /** Lets a client that reads only after it has written everything get its answer. */
    static void discardRest(HttpServerRequest request) {
        if (!request.isEnded()) {
            if (expectsContinue(request) && request.bytesRead() == 0 && request.version() != HttpVersion.HTTP_2) {
                request.response().putHeader(HttpHeaders.CONNECTION, HttpHeaders.CLOSE);
            }
            request.handler(chunk -> {}).resume();
        }
    }

    private void feed(byte[] chunk, boolean last) {
        if (finished.future().isComplete()) {
            return;
        }
        current = consumer.accept(chunk, last);
        boolean pauses = !current.isComplete() && !last;
        if (pauses) {
            request.pause();
        }
        current.onComplete(result -> {
            if (result.failed()) {
                finished.tryFail(result.cause());
            } else if (last) {
                finished.tryComplete();
            } else if (pauses) {
                request.resume();
            }
        });
    }

    /** Waits for the consumer, which may be about to send a batch. */
    private void cut() {
        current.onComplete(any -> finished.tryFail(cutOff()));
    }

    private static boolean expectsContinue(HttpServerRequest request) {
        return request.headers().contains(HttpHeaders.EXPECT, HttpHeaders.CONTINUE, true);
    }

    private static Problem cutOff() {
        return Problem.invalidRequest("The connection closed before the body ended");
    }
}
