package dev.sluice.operations;

import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.impl.HttpServerRequestInternal;
import io.vertx.core.http.impl.HttpServerRequestWrapper;

/**
 * An HTTP/2 request whose body has been read, to be routed once more. Quarkus REST pauses and resumes every request,
 * which the original refuses once it has ended.
 */
final class CollectedRequest extends HttpServerRequestWrapper {
    private final Buffer body;
    private boolean paused;

    CollectedRequest(HttpServerRequest original, Buffer body) {
        super((HttpServerRequestInternal) original);
        this.body = body;
    }

    @Override
    public Future<Buffer> body() {
        return Future.succeededFuture(body);
    }

    @Override
    public HttpServerRequest pause() {
        paused = true;
        return this;
    }

    /** As under HTTP/1.1. Quarkus REST gives a non-blocking resource no body if the request has ended. */
    @Override
    public boolean isEnded() {
        return !paused;
    }

    @Override
    public HttpServerRequest resume() {
        return this;
    }
}
