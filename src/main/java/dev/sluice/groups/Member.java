package dev.sluice.groups;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import com.google.common.collect.Sets;
import dev.sluice.access.Permission;
import dev.sluice.cluster.KafkaProblems;
import dev.sluice.groups.fetch.Fetchers;
import dev.sluice.groups.fetch.GroupMemory;
import dev.sluice.position.Position;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import dev.sluice.record.TopicFormats;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import java.util.function.UnaryOperator;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.FencedInstanceIdException;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * One member of a consumer group, run by a thread of its own for a client that comes and goes. It answers one call at
 * a time, and between calls fetches the next page and takes part in rebalances.
 */
final class Member {

    /** How long after a reply a rebalance waits for its token. Without it, a partition that moves repeats the page. */
    private static final Duration ACKNOWLEDGEMENT_GRACE = Duration.ofSeconds(2);

    /** What all members share. */
    record Services(
            GroupsConfig config,
            MemberConsumers consumers,
            Admission admission,
            OffsetLookup lookup,
            Failover failover,
            EndWatch endWatch,
            Fetchers fetchers,
            GroupMemory memory,
            TopicFormats formats,
            Pages pages,
            IntSupplier pageBytes,
            UnaryOperator<Duration> allowedWait) {}

    private final String name;
    private final Token token;
    private final Services services;
    private final MemberTopics topics;
    private final Mailbox mailbox;
    private final Backlog backlog = new Backlog();
    private @Nullable Membership membership;
    /** The call that is answered once the member has left. */
    private @Nullable Call leave;

    private volatile boolean ending;
    private volatile long lag;

    Member(String name, Call first, Token token, Services services) {
        this.name = name;
        this.token = token;
        this.services = services;
        this.topics = new MemberTopics(token.subscription(), services.config(), services.lookup());
        this.mailbox = new Mailbox(token);
        mailbox.submit(first);
    }

    /** Any thread. */
    void submit(Call call) {
        mailbox.submit(call);
    }

    /** Any thread. */
    void stop() {
        ending = true;
    }

    /** Any thread. */
    long lag() {
        return lag;
    }

    /**
     * Serves calls until the member ends.
     *
     * @param unlist makes sure that no more calls are submitted
     * @param passOn takes the calls that came too late for this member
     */
    void run(Runnable unlist, Consumer<Call> passOn) {
        Consumer<Call> leftOver = passOn;
        try {
            Optional.ofNullable(open()).ifPresent(this::serveAll);
        } catch (FencedInstanceIdException replaced) {
            // Its client has gone on with another member, which a new one would fence in turn.
            leftOver = call -> call.answerWithNothing(token);
        } catch (RuntimeException | Error cause) {
            Problem failure = problemOf(cause);
            leftOver = call -> call.reply().completeExceptionally(failure);
        } finally {
            unlist.run();
        }
        if (leave != null) {
            leave.answerWithNothing(token);
        }
        mailbox.unanswered().forEach(leftOver);
    }

    /** Takes no seat for a leave that has nothing to acknowledge. */
    private @Nullable Membership open() {
        Call first = mailbox.first();
        Failover failover = services.failover();
        Admission admission = services.admission();
        if (first.page() == null && !failover.retrying(first, () -> admission.hasPageToAcknowledge(first))) {
            leave = first;
            return null;
        }
        Map<TopicPartition, Position> starts = first.page() == null
                ? Map.of()
                : failover.retrying(first, () -> admission.admit(first, topics.readBy(first.caller())));
        boolean replacesMember = !first.token().incarnation().isEmpty();
        KafkaConsumer<byte[], byte[]> consumer =
                failover.retrying(first, () -> services.consumers().create(token.group(), name));
        return new Membership(consumer, backlog, services.lookup(), starts, replacesMember, this::awaitAcknowledgement);
    }

    private void serveAll(Membership joined) {
        try (joined;
                MemberFetches fetches = new MemberFetches(name, token, services, joined, backlog, mailbox::wake)) {
            membership = joined;
            PollService polls = new PollService(name, token, services, mailbox, joined, backlog, fetches);
            try {
                while (!ending) {
                    mailbox.await(step(joined, fetches, polls));
                }
            } finally {
                ending = true;
                backlog.clear();
            }
        }
    }

    /** Gives how long to wait for news before the next step. */
    private Duration step(Membership joined, MemberFetches fetches, PollService polls) {
        try {
            boolean arrived = accept();
            joined.attend();
            fetches.collect();
            Call call = mailbox.current();
            if (ending) {
                return Duration.ZERO;
            }
            Duration pause = Membership.TICK;
            if (call == null) {
                polls.idle();
            } else if (call.page() == null) {
                leave(joined, polls, call);
            } else {
                pause = poll(joined, fetches, polls, call, call.page());
            }
            fetches.account();
            return arrived || ending ? Duration.ZERO : Comparators.min(pause, joined.tick());
        } catch (Problem | TimeoutException failure) {
            refuse(problemOf(failure));
            return Membership.TICK;
        } finally {
            if (isAbandoned()) {
                ending = true;
            }
        }
    }

    /** A poll goes on waiting for memory until its wait is over, and for a failover after that too. */
    private void refuse(Problem problem) {
        Call call = mailbox.current();
        if (call != null
                && !(problem.code() == ErrorCode.OVERLOADED && call.overdue().isNegative())
                && !services.failover().mayEnd(problem, call.overdue())) {
            mailbox.fail(problem);
        }
    }

    private boolean isAbandoned() {
        return mailbox.isEmpty()
                && (!mailbox.isKnownToClient()
                        || mailbox.sinceReply().compareTo(services.config().idleTimeout()) > 0);
    }

    /** Takes the next call, if there is one, and applies its token as far as that needs no word from Kafka. */
    private boolean accept() {
        Call call = mailbox.next();
        if (call == null) {
            return false;
        }
        Membership joined = requireNonNull(membership);
        if (!joined.topics().stream().allMatch(topic -> call.caller().may(Permission.READ, topic))) {
            // The caller has lost a grant. The poll joins anew, with what the pattern matches for it now.
            ending = true;
        } else if (call.token().incarnation().equals(token.incarnation())) {
            joined.acknowledge(call.receipt().claims());
        }
        return true;
    }

    private void awaitAcknowledgement() {
        while (!ending && mailbox.current() == null && backlog.awaitsAcknowledgement() && !accept()) {
            Duration left = ACKNOWLEDGEMENT_GRACE.minus(mailbox.sinceReply());
            if (left.isNegative()) {
                return;
            }
            mailbox.await(left);
        }
    }

    private void leave(Membership joined, PollService polls, Call call) {
        boolean late = !call.token().incarnation().equals(token.incarnation());
        if (late && joined.topics().isEmpty()) {
            Set<String> ofPage = OffsetLookup.topicsOf(call.receipt().page().keySet());
            joined.subscribe(Set.copyOf(Sets.intersection(topics.readBy(call.caller()), ofPage)));
        }
        if ((polls.settle(call) || !late) && joined.commitNow()) {
            leave = call;
            ending = true;
        } else if (call.isOlderThan(PollService.JOIN_PATIENCE)) {
            mailbox.fail(new Problem(
                    ErrorCode.CLUSTER_UNAVAILABLE,
                    "Nothing is committed yet: " + KafkaProblems.group(token.group()) + " is rebalancing"));
        }
    }

    private Duration poll(Membership joined, MemberFetches fetches, PollService polls, Call call, PageRequest request) {
        Set<String> wanted = topics.readBy(call.caller());
        if (wanted.isEmpty() && !joined.topics().isEmpty()) {
            // A consumer cannot stay in a group for no topics. The poll's next member waits outside it for a match.
            ending = true;
            return Duration.ZERO;
        }
        if (joined.topics().isEmpty()
                && !wanted.isEmpty()
                && token.subscription().pattern() != null) {
            // Others may have made the group theirs while the pattern matched nothing.
            services.admission().readableGroup(call);
        }
        fetches.use(request, wanted);
        joined.subscribe(wanted);
        Duration pause = polls.step(call, request);
        lag = backlog.size() + fetches.unfetched();
        return pause;
    }

    private Problem problemOf(Throwable failure) {
        return KafkaProblems.of(failure, KafkaProblems.group(token.group()));
    }
}
