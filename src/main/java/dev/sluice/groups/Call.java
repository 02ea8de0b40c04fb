package dev.sluice.groups;

import com.google.common.base.Stopwatch;
import dev.sluice.access.Caller;
import io.vertx.core.buffer.Buffer;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A request on its way to a member. A client that hangs up cancels the reply.
 *
 * @param page what a poll asks for; a leave has none, and its reply is empty
 */
record Call(Caller caller, Token token, @Nullable PageRequest page, Stopwatch age, CompletableFuture<Buffer> reply) {

    Call(Caller caller, Token token, @Nullable PageRequest page) {
        this(caller, token, page, Stopwatch.createStarted(), new CompletableFuture<>());
    }

    /** Says whether the client was still waiting. */
    boolean answerWithNothing(Token member) {
        return reply.complete(page == null ? Buffer.buffer() : Pages.empty(member));
    }

    boolean isOlderThan(Duration time) {
        return age.elapsed().compareTo(time) >= 0;
    }
}
