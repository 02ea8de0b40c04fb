package dev.sluice.groups;

import com.google.common.base.Stopwatch;
import dev.sluice.access.Caller;
import dev.sluice.groups.fetch.Charge;
import io.vertx.core.buffer.Buffer;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A request on its way to a member. A client that hangs up cancels the reply.
 *
 * @param receipt the token's, if that was given to this caller
 * @param page what a poll asks for; a leave has none, and its reply is empty
 * @param charge for the reply, until the client has taken it
 */
record Call(
        Caller caller,
        Token token,
        Receipt receipt,
        @Nullable PageRequest page,
        Charge charge,
        Stopwatch age,
        CompletableFuture<Buffer> reply) {

    Call(Caller caller, Token token, @Nullable PageRequest page, Charge charge) {
        this(
                caller,
                token,
                token.receiptOf(caller),
                page,
                charge,
                Stopwatch.createStarted(),
                new CompletableFuture<>());
    }

    /** The new token acknowledges what this call's does, which may not have counted yet. Says whether the client was waiting. */
    boolean answerWithNothing(Token member) {
        return reply.complete(
                page == null ? Buffer.buffer() : Pages.empty(member.acknowledging(token.records(), token.receipt())));
    }

    boolean isOlderThan(Duration time) {
        return age.elapsed().compareTo(time) >= 0;
    }

    /** How long ago its wait ended. Negative until then. */
    Duration overdue() {
        return age.elapsed().minus(page == null ? Duration.ZERO : page.patience());
    }
}
