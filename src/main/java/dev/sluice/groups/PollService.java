package dev.sluice.groups;

import com.google.common.collect.Comparators;
import dev.sluice.cluster.ClientSettings;
import io.vertx.core.buffer.Buffer;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Works on a member's current poll in short steps, between which the member takes new calls. */
final class PollService {
    /** Long enough for Kafka to drop a dead member of the group. After it, the reply is empty and the join goes on. */
    static final Duration JOIN_PATIENCE = Duration.ofSeconds(20);

    private static final Duration END_CHECK_TICK = Duration.ofMillis(3);
    /** A page of this size goes out without waiting for the commit of the one before it. */
    private static final int LARGE_PAGE_BYTES = 32 * 1024;

    private final Token token;
    private final Member.Services services;
    private final Mailbox mailbox;
    private final Backlog backlog;
    private final Consumer<Duration> awaitCall;
    private @Nullable EndCheck endCheck;
    private int lastLimit;

    PollService(Token token, Member.Services services, Mailbox mailbox, Backlog backlog, Consumer<Duration> awaitCall) {
        this.token = token;
        this.services = services;
        this.mailbox = mailbox;
        this.backlog = backlog;
        this.awaitCall = awaitCall;
    }

    /** Whether the backlog holds the page that is out with the client, and the next. */
    boolean hasNextPage() {
        return backlog.fills(2, lastLimit, services.pageBytes().getAsInt());
    }

    void step(GroupReader reader, Call call, PageRequest request) {
        lastLimit = request.limit();
        int pageBytes = services.pageBytes().getAsInt();
        boolean filling =
                !reader.topics().isEmpty() && !backlog.fills(1, lastLimit, pageBytes) && reader.fetch(Duration.ZERO);
        // A rebalance within the fetch may have taken a new call.
        if ((filling && backlog.size() > 0) || !call.equals(mailbox.current())) {
            return;
        }
        if (backlog.size() == 0 || reader.isRebalancing()) {
            awaitRecords(reader, call, request);
            return;
        }
        Buffer page = services.pages().of(backlog, lastLimit, pageBytes, token);
        if (page.length() < LARGE_PAGE_BYTES) {
            reader.commitNow();
        } else {
            reader.commitWithoutDelay();
        }
        mailbox.answer(page);
    }

    private void awaitRecords(GroupReader reader, Call call, PageRequest request) {
        if (reader.unfetched() > 0) {
            // The next records are on their way.
            reader.commitWithoutDelay();
        } else {
            reader.commitNow();
        }
        Duration patience = services.allowedWait().apply(request.patience());
        if (reader.isRebalancing()) {
            patience = Comparators.max(patience, mailbox.isKnownToClient() ? ClientSettings.PATIENCE : JOIN_PATIENCE);
        }
        Duration pause = Comparators.min(patience.minus(call.age().elapsed()), GroupReader.TICK);
        if (pause.isNegative()) {
            if (endCheck == null || !endCheck.isFor(call, reader.assignment())) {
                endCheck = new EndCheck(services.logs(), call, reader.assignment());
            }
            if (endCheck.allowsEmptyPage(reader)) {
                reader.commitNow();
                mailbox.answerWithNothing();
                return;
            }
            pause = END_CHECK_TICK;
        }
        if (reader.topics().isEmpty()) {
            awaitCall.accept(pause);
        } else {
            reader.fetch(pause);
        }
    }
}
