package dev.sluice.groups;

import com.google.common.base.Stopwatch;
import dev.sluice.problem.Problem;
import io.vertx.core.buffer.Buffer;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.kafka.common.errors.InterruptException;
import org.jspecify.annotations.Nullable;

/** The calls to one member. Any thread may {@link #submit} and {@link #wake}; the member's own does the rest. */
final class Mailbox {
    private final Token member;
    private final Queue<Call> arrived = new ConcurrentLinkedQueue<>();
    private final Semaphore news = new Semaphore(0);
    private final Stopwatch sinceReply = Stopwatch.createStarted();
    private @Nullable Call current;
    private boolean known;

    Mailbox(Token member) {
        this.member = member;
    }

    void submit(Call call) {
        arrived.add(call);
        wake();
    }

    void wake() {
        news.release();
    }

    /** The call that made the member, before it is taken. Kept any longer, it would keep its page. */
    Call first() {
        return arrived.element();
    }

    /** The call that awaits its reply. */
    @Nullable
    Call current() {
        if (current != null && current.reply().isDone()) {
            replied(false);
        }
        return current;
    }

    /** Makes a new call the current one, if one has come. It replaces a poll, whose client has given up on it. */
    @Nullable
    Call next() {
        Call call = current != null && current.page() == null ? null : arrived.poll();
        if (call != null) {
            answerWithNothing();
            current = call;
        }
        return call;
    }

    /** Waits for a call or a {@link #wake}, unless there has been one since the last wait. */
    void await(Duration timeout) {
        try {
            if (news.tryAcquire(timeout.toNanos(), TimeUnit.NANOSECONDS)) {
                news.drainPermits();
            }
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

    boolean isEmpty() {
        return current() == null && arrived.isEmpty();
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
