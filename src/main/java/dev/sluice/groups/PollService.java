package dev.sluice.groups;

import dev.sluice.cluster.ClientSettings;
import dev.sluice.cluster.KafkaProblems;
import io.vertx.core.buffer.Buffer;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Works on a member's polls in short steps, between which the member takes new calls and attends its group. */
final class PollService {
    /** Long enough for Kafka to drop a dead member of the group. After it, the reply is empty and the join goes on. */
    static final Duration JOIN_PATIENCE = Duration.ofSeconds(20);

    /** A page of this size goes out without waiting for the commit of the one before it. */
    private static final int LARGE_PAGE_BYTES = 32 * 1024;

    private static final Duration FILL_TIMEOUT = Duration.ofMillis(100);
    /** For so long after a reply, the next page is kept for the client even if others need its memory. */
    private static final Duration PROMPT_CLIENT = Duration.ofSeconds(1);

    private final String name;
    private final Token token;
    private final Member.Services services;
    private final Mailbox mailbox;
    private final Membership membership;
    private final Backlog backlog;
    private final MemberFetches fetches;
    private @Nullable Call settled;
    private long settledIn;
    private boolean acknowledged;
    private @Nullable CompletableFuture<?> endCheck;
    /** The size of the page to fetch ahead. */
    private int nextLimit;

    PollService(
            String name,
            Token token,
            Member.Services services,
            Mailbox mailbox,
            Membership membership,
            Backlog backlog,
            MemberFetches fetches) {
        this.name = name;
        this.token = token;
        this.services = services;
        this.mailbox = mailbox;
        this.membership = membership;
        this.backlog = backlog;
        this.fetches = fetches;
    }

    /** Applies the call's token, once for each rebalance. False while the group is rebalancing. */
    boolean settle(Call call) {
        if (membership.isRebalancing()) {
            return false;
        }
        if (!call.equals(settled) || settledIn != membership.generation()) {
            boolean late = !call.token().incarnation().equals(token.incarnation());
            boolean counts = membership.settle(call.receipt(), late);
            acknowledged = call.token().records() == 0
                    || (counts && !call.receipt().page().isEmpty());
            backlog.repeatUnacknowledged();
            settled = call;
            settledIn = membership.generation();
            endCheck = null;
        }
        return true;
    }

    /** Gives how long the member may wait for news before the next step. */
    Duration step(Call call, PageRequest request) {
        Duration left = services.allowedWait()
                .apply(request.patience())
                .minus(call.age().elapsed());
        if (!settle(call)) {
            if (left.isNegative()
                    && call.isOlderThan(mailbox.isKnownToClient() ? ClientSettings.CALL_TIMEOUT : JOIN_PATIENCE)) {
                services.failover().requireHope(Duration.ZERO, KafkaProblems.group(token.group()));
                mailbox.answerWithNothing();
            }
            return Duration.ZERO;
        }
        nextLimit = request.limit();
        int pageBytes = services.pageBytes().getAsInt();
        boolean full = backlog.fillsPage(nextLimit, pageBytes);
        if (!full && (backlog.size() == 0 || !services.memory().isShort())) {
            fetches.fetch(pageBytes);
        }
        if (backlog.size() == 0) {
            return awaitRecords(call, left);
        }
        if (!full && fetches.isStreaming() && !call.isOlderThan(FILL_TIMEOUT)) {
            return FILL_TIMEOUT.minus(call.age().elapsed());
        }
        if (Math.min(backlog.bytes(), backlog.bytes() * nextLimit / backlog.size()) < LARGE_PAGE_BYTES) {
            membership.commitNow();
        } else {
            membership.commitWithoutDelay();
        }
        answer(call);
        return Duration.ZERO;
    }

    private Duration awaitRecords(Call call, Duration left) {
        boolean caughtUp = fetches.isCaughtUp();
        fetches.setAwaited(!left.isNegative() || !caughtUp);
        if (fetches.isWaitingForMemory()) {
            services.memory().noteShortage();
        }
        if (caughtUp) {
            membership.commitNow();
        } else {
            membership.commitWithoutDelay();
        }
        if (!left.isNegative()) {
            return left;
        }
        if (caughtUp ? hasCheckedEnds() : isSkipping(left.negated())) {
            membership.commitNow();
            answer(call);
            return Duration.ZERO;
        }
        if (!fetches.isWaitingForMemory()) {
            services.failover().requireHope(left.negated(), "the topics of " + KafkaProblems.group(token.group()));
        }
        return Membership.TICK;
    }

    /** An empty page says that Kafka has nothing more, so Kafka is asked. Throws what it failed with. */
    private boolean hasCheckedEnds() {
        if (endCheck == null) {
            endCheck = fetches.checkEnds();
        }
        CompletableFuture<?> check = endCheck;
        if (!check.isDone()) {
            return false;
        }
        if (check.isCompletedExceptionally()) {
            endCheck = null;
        }
        KafkaProblems.await(check);
        return fetches.isCaughtUp();
    }

    /** A member that is busy skipping aborted records is not waited for without end. */
    private boolean isSkipping(Duration overdue) {
        return overdue.compareTo(ClientSettings.CALL_TIMEOUT) > 0 && fetches.isSkipping();
    }

    private void answer(Call call) {
        Buffer page =
                services.pages().of(backlog, nextLimit, services.pageBytes().getAsInt(), token, name, acknowledged);
        // Netty sends a direct copy.
        call.charge().set(2L * page.length());
        fetches.account();
        fetches.setAwaited(false);
        mailbox.answer(page);
    }

    /** Between calls: fetches the next page, or gives it up to members that need the memory now. */
    void idle() {
        settled = null;
        fetches.setAwaited(false);
        int pageBytes = services.pageBytes().getAsInt();
        boolean slow = mailbox.sinceReply().compareTo(PROMPT_CLIENT) > 0;
        boolean inTheWay = services.memory().isShort()
                ? slow || backlog.bytes() > 2L * pageBytes
                : slow && fetches.holdsLargeRecord();
        if (inTheWay && backlog.size() > 0) {
            backlog.clear();
            nextLimit = 0;
        } else if (!services.memory().isShort() && !backlog.fillsPage(nextLimit, pageBytes)) {
            fetches.fetch(pageBytes);
        }
    }
}
