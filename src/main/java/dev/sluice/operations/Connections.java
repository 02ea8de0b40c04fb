package dev.sluice.operations;

import com.google.common.base.Strings;
import com.google.common.collect.ImmutableList;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.SingleThreadEventLoop;
import io.netty.util.AttributeKey;
import io.netty.util.concurrent.EventExecutor;
import io.quarkus.runtime.LaunchMode;
import io.quarkus.runtime.ShutdownDelayInitiatedEvent;
import io.quarkus.runtime.ShutdownEvent;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.impl.VertxInternal;
import io.vertx.core.net.impl.ConnectionBase;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import jakarta.ws.rs.core.MediaType;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/**
 * Closes connections on which no request is being answered. Quarkus's idle timeout cannot: a byte now and then, of a
 * request head or of a refused body, resets it. When the service stops, ends the event streams that would hold it up.
 */
@Singleton
class Connections {
    private static final AttributeKey<Activity> ACTIVITY = AttributeKey.valueOf(Activity.class, "activity");
    private static final long SWEEP_MILLIS = 500;

    private final long timeoutNanos;
    private final List<Future<?>> sweeps = new ArrayList<>();
    private volatile boolean stopping;

    Connections(HttpConfig config) {
        timeoutNanos = config.requestTimeout().toNanos();
    }

    void watch(@Observes Router router, Vertx vertx) {
        router.route().order(Integer.MIN_VALUE + 1).handler(Connections::begin);
        if (!isWatching()) {
            return;
        }
        for (EventExecutor loop : ((VertxInternal) vertx).getEventLoopGroup()) {
            sweeps.add(loop.scheduleWithFixedDelay(
                    () -> sweep((SingleThreadEventLoop) loop), SWEEP_MILLIS, SWEEP_MILLIS, TimeUnit.MILLISECONDS));
        }
    }

    void drain(@Observes ShutdownDelayInitiatedEvent event) {
        stopping = true;
    }

    void stop(@Observes ShutdownEvent event) {
        sweeps.forEach(sweep -> sweep.cancel(false));
    }

    /** In dev mode, connections outlive this class, and some are not the service's, such as those of the Dev UI. */
    private static boolean isWatching() {
        return LaunchMode.current() != LaunchMode.DEVELOPMENT;
    }

    private static void begin(RoutingContext context) {
        HttpServerRequest request = context.request();
        if (isWatching()) {
            activityOf(((ConnectionBase) request.connection()).channel()).add(context.response());
        }
        // Many clients read no answer until they have sent their whole body, and Quarkus leaves an unread one paused.
        context.addBodyEndHandler(answered -> {
            if (!request.isEnded()) {
                request.resume();
            }
        });
        context.next();
    }

    private void sweep(SingleThreadEventLoop loop) {
        for (Channel channel : ImmutableList.copyOf(loop.registeredChannelsIterator())) {
            boolean accepted = channel.parent() != null;
            if (accepted) {
                Activity activity = activityOf(channel);
                if (activity.quietNanos() > timeoutNanos || (stopping && activity.onlyStreamsEvents())) {
                    channel.close().addListener(ChannelFutureListener.CLOSE_ON_FAILURE);
                }
            }
        }
    }

    private static Activity activityOf(Channel channel) {
        Activity activity = channel.attr(ACTIVITY).get();
        if (activity == null) {
            activity = new Activity();
            channel.attr(ACTIVITY).set(activity);
        }
        return activity;
    }

    /** The answers under way on one connection. Only its event loop touches this. */
    private static final class Activity {
        private final List<HttpServerResponse> open = new ArrayList<>(1);
        private long lastBusy = System.nanoTime();

        void add(HttpServerResponse response) {
            forgetFinished();
            open.add(response);
        }

        long quietNanos() {
            if (!open.isEmpty()) {
                lastBusy = System.nanoTime();
                forgetFinished();
            }
            return System.nanoTime() - lastBusy;
        }

        boolean onlyStreamsEvents() {
            return !open.isEmpty() && open.stream().allMatch(Activity::isEventStream);
        }

        private void forgetFinished() {
            open.removeIf(response -> response.ended() || response.closed());
        }

        private static boolean isEventStream(HttpServerResponse response) {
            return response.headWritten()
                    && Strings.nullToEmpty(response.headers().get(HttpHeaders.CONTENT_TYPE))
                            .startsWith(MediaType.SERVER_SENT_EVENTS);
        }
    }
}
