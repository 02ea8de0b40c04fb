package dev.sluice.operations;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.binder.http.Outcome;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.impl.HttpServerRequestInternal;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;

/** Times requests under the name that dashboards know. No label holds a caller's text, so the series are bounded. */
@Singleton
class RequestMetrics {
    /** Where Quarkus REST notes the route that matched. */
    private static final String TEMPLATE = "UrlPathTemplate";
    /** As nginx logs it. */
    private static final int CLIENT_LEFT = 499;

    private static final Set<HttpMethod> METHODS = Set.copyOf(HttpMethod.values());
    private static final Duration[] BUCKETS = LongStream.of(1, 5, 25, 100, 500, 2_500, 10_000)
            .mapToObj(Duration::ofMillis)
            .toArray(Duration[]::new);

    private final MeterRegistry meters;
    private final Map<Series, Timer> timers = new ConcurrentHashMap<>();

    private record Series(String method, String uri, int status) {}

    RequestMetrics(MeterRegistry meters) {
        this.meters = meters;
    }

    void register(@Observes Router router) {
        router.route().order(Integer.MIN_VALUE + 1).handler(this::begin);
    }

    private void begin(RoutingContext context) {
        long start = System.nanoTime();
        context.addEndHandler(end -> timers.computeIfAbsent(seriesOf(context), this::newTimer)
                .record(System.nanoTime() - start, TimeUnit.NANOSECONDS));
        context.next();
    }

    private static Series seriesOf(RoutingContext context) {
        HttpServerRequest request = context.request();
        String template = ((HttpServerRequestInternal) request).context().getLocal(TEMPLATE);
        return new Series(
                METHODS.contains(request.method()) ? request.method().name() : "OTHER",
                template == null ? "OTHER" : template,
                context.response().headWritten() ? context.response().getStatusCode() : CLIENT_LEFT);
    }

    private Timer newTimer(Series series) {
        return Timer.builder("http.server.requests")
                .description("The time from a request's head to the end of its answer")
                .tags("method", series.method(), "uri", series.uri(), "status", String.valueOf(series.status()))
                .tag("outcome", Outcome.forStatus(series.status()).name())
                .serviceLevelObjectives(BUCKETS)
                .register(meters);
    }
}
