package dev.sluice.groups;

import com.google.common.base.Stopwatch;
import dev.sluice.problem.Problem;
import io.vertx.core.buffer.Buffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.kafka.common.errors.InterruptException;
import org.jspecify.annotations.Nullable;

/** The calls to one member. Any thread may {@link #submit}; the member's own does the rest. */
final class Mailbox {
    private final Token member;
    private final BlockingQueue<Call> arrived = new LinkedBlockingQueue<>();
    private final Stopwatch sinceReply = Stopwatch.createStarted();
    private @Nullable Call current;
    private boolean known;

    Mailbox(Token member) {
        this.member = member;
    }

    void submit(Call call) {
        arrived.add(call);
    }

    /** The call that awaits its reply. */
    @Nullable
    Call current() {
        if (current != null && current.reply().isDone()) {
            replied(false);
        }
        return current;
    }

    /** Makes a new call the current one, if one comes in time. It replaces a poll, whose client has given up on it. */
    @Nullable
    Call next(Duration patience) {
        if (current != null && current.page() == null) {
            return null;
        }
        try {
            Call call = arrived.poll(patience.toNanos(), TimeUnit.NANOSECONDS);
            if (call != null) {
                answerWithNothing();
                current = call;
            }
            return call;
        } catch (InterruptedException interrupted) {
            throw new InterruptException(interrupted);
        }
    }

    void answer(Buffer body) {
        if (current != null) {
            replied(current.reply().complete(body));
        }
    }

    void answerWithNothing() {
        if (current != null) {
            replied(current.answerWithNothing(member));
        }
    }

    void fail(Problem problem) {
        if (current != null) {
            current.reply().completeExceptionally(problem);
            replied(false);
        }
    }

    List<Call> unanswered() {
        return Stream.concat(Stream.ofNullable(current), arrived.stream())
                .filter(call -> !call.reply().isDone())
                .toList();
    }

    Duration sinceReply() {
        return sinceReply.elapsed();
    }

    /** Whether a client has been given one of the member's tokens. */
    boolean isKnownToClient() {
        return known;
    }

    private void replied(boolean withToken) {
        known |= withToken;
        current = null;
        sinceReply.reset().start();
    }
}
