package dev.sluice.groups;

import com.google.common.base.Stopwatch;
import dev.sluice.groups.fetch.Charge;
import dev.sluice.groups.fetch.GroupMemory;
import io.smallrye.mutiny.Uni;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.impl.ConnectionBase;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import jakarta.ws.rs.core.MediaType;

/** Sends the replies to polls, and keeps them charged until their clients have taken them. */
@Singleton
class PageSender {
    /** The socket takes such a page at once. */
    private static final int SMALL_PAGE_BYTES = 64 * 1024;

    private static final long WATCH_MILLIS = 2_000;

    private final GroupMemory memory;
    private final GroupsConfig config;

    PageSender(GroupMemory memory, GroupsConfig config) {
        this.memory = memory;
        this.config = config;
    }

    Charge chargeFor(Token token) {
        return memory.charge(token.subscription().accountName());
    }

    /** A page from another replica has had no turn here. If it is refused, the same token fetches it again. */
    Buffer admit(Buffer page, Charge charge) {
        if (page.length() > SMALL_PAGE_BYTES && !charge.trySet(2L * page.length())) {
            memory.noteShortage();
            throw memory.exhausted();
        }
        return page;
    }

    /** To be called on the request's event loop. */
    Uni<Void> send(Uni<Buffer> reply, Charge charge, RoutingContext request) {
        Context eventLoop = Vertx.currentContext();
        return reply.emitOn(send -> eventLoop.runOnContext(now -> send.run()))
                // Quarkus REST would copy the page twice.
                .invoke(page -> write(page, charge, request))
                .onFailure()
                .invoke(charge::close)
                .onCancellation()
                .invoke(charge::close)
                .replaceWithVoid();
    }

    private void write(Buffer page, Charge charge, RoutingContext request) {
        Future<Void> sent = request.response()
                .putHeader("Content-Type", MediaType.APPLICATION_JSON)
                .end(page);
        sent.onComplete(outcome -> charge.close());
        if (page.length() > SMALL_PAGE_BYTES) {
            Stopwatch sending = Stopwatch.createStarted();
            long watch = request.vertx().setPeriodic(WATCH_MILLIS, timer -> cutOffIfInTheWay(request, sending));
            sent.onComplete(outcome -> request.vertx().cancelTimer(watch));
        }
    }

    /** Closing the connection in the usual way would wait until the page was sent. */
    private void cutOffIfInTheWay(RoutingContext request, Stopwatch sending) {
        if (memory.isShort()
                && sending.elapsed().compareTo(config.idleTimeout()) > 0
                && request.request().connection() instanceof ConnectionBase connection) {
            var unused = connection.channel().pipeline().firstContext().close();
        }
    }
}
