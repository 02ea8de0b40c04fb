package dev.sluice.operations;

import com.google.common.primitives.Longs;
import dev.sluice.memory.MemoryAccount;
import dev.sluice.memory.Use;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import io.quarkus.vertx.http.runtime.filters.Filters;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpVersion;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.impl.RoutingContextInternal;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Collects every body but an upload of records before a resource sees it, within limits of size and time. So a slow
 * sender holds no worker thread.
 */
@Singleton
class SmallBodies {
    /** After the access checks: a stranger's body is never held. */
    private static final int PRIORITY = 10;

    private final HttpConfig config;
    private final Router router;
    private final long mostArriving;
    private final AtomicLong arriving = new AtomicLong();

    SmallBodies(HttpConfig config, Router router, MemoryAccount account) {
        this.mostArriving = account.budget(Use.BODIES).capacity();
        this.config = config;
        this.router = router;
    }

    void register(@Observes Filters filters) {
        filters.register(this::filter, PRIORITY);
    }

    private static boolean hasBody(HttpServerRequest request) {
        if (request.version() == HttpVersion.HTTP_2) {
            return !request.method().equals(HttpMethod.GET) && !request.method().equals(HttpMethod.HEAD);
        }
        return declaredLength(request) > 0 || request.headers().contains(HttpHeaders.TRANSFER_ENCODING);
    }

    private static long declaredLength(HttpServerRequest request) {
        String length = request.getHeader(HttpHeaders.CONTENT_LENGTH);
        return length == null ? 0 : Objects.requireNonNullElse(Longs.tryParse(length), 0L);
    }

    private void filter(RoutingContext context) {
        HttpServerRequest request = context.request();
        if (isUpload(context) || !hasBody(request)) {
            context.next();
        } else if (request.isEnded()) {
            request.body().onSuccess(body -> proceed(context, body));
        } else if (declaredLength(request) > config.maxBodySize().asLongValue()) {
            context.fail(tooLarge());
        } else {
            new Arrival(context).start();
        }
    }

    private static void proceed(RoutingContext context, Buffer body) {
        ((RoutingContextInternal) context).setBody(body);
        context.next();
    }

    /** These routes stream their bodies, and hold limits of their own. */
    private static boolean isUpload(RoutingContext context) {
        String path = context.normalizedPath();
        return context.request().method().equals(HttpMethod.POST)
                && (path.startsWith("/topics/")
                        || (path.startsWith("/api/topics/")
                                && (path.endsWith("/records") || path.endsWith("/records/"))));
    }

    private Problem tooLarge() {
        return new Problem(
                ErrorCode.BODY_TOO_LARGE,
                "The body is larger than " + config.maxBodySize().asLongValue() + " bytes (sluice.http.max-body-size)");
    }

    /** One body on its way in. Its request's event loop runs all of this. */
    private final class Arrival {
        private final RoutingContext context;
        private final Buffer body = Buffer.buffer();
        private long deadline;
        private boolean over;

        Arrival(RoutingContext context) {
            this.context = context;
        }

        void start() {
            HttpServerRequest request = context.request();
            deadline = context.vertx().setTimer(config.bodyTimeout().toMillis(), timer -> refuse(tooSlow()));
            if (request.headers().contains(HttpHeaders.EXPECT, HttpHeaders.CONTINUE, true)) {
                request.headers().remove(HttpHeaders.EXPECT);
                request.response().writeContinue();
            }
            request.exceptionHandler(lost -> finish());
            request.handler(this::add).endHandler(end -> deliver()).resume();
        }

        private void add(Buffer chunk) {
            if (over) {
                return;
            }
            body.appendBuffer(chunk);
            long all = arriving.addAndGet(chunk.length());
            if (body.length() > config.maxBodySize().asLongValue()) {
                refuse(tooLarge());
            } else if (all > mostArriving) {
                refuse(new Problem(
                        ErrorCode.OVERLOADED, "Too many bodies are arriving at once (sluice.http.max-arriving-size)"));
            }
        }

        private void deliver() {
            if (!finish()) {
                return;
            }
            if (context.request().version() == HttpVersion.HTTP_2) {
                router.handle(new CollectedRequest(context.request(), body));
            } else {
                proceed(context, body);
            }
        }

        private void refuse(Problem problem) {
            if (finish()) {
                context.fail(problem);
            }
        }

        /** True the first time. */
        private boolean finish() {
            if (over) {
                return false;
            }
            over = true;
            context.vertx().cancelTimer(deadline);
            arriving.addAndGet(-body.length());
            return true;
        }

        private Problem tooSlow() {
            return new Problem(
                    ErrorCode.REQUEST_TIMEOUT,
                    "The body did not arrive within " + config.bodyTimeout().toSeconds()
                            + " s (sluice.http.body-timeout)");
        }
    }
}
