package dev.sluice.groups;

import static java.util.Objects.requireNonNull;

import dev.sluice.access.Permission;
import dev.sluice.cluster.KafkaProblems;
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
import org.apache.kafka.common.errors.WakeupException;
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
            Logs logs,
            TopicFormats formats,
            Pages pages,
            IntSupplier pageBytes,
            UnaryOperator<Duration> allowedWait) {}

    private final String name;
    private final Call first;
    private final Token token;
    private final Services services;
    private final MemberTopics topics;
    private final Mailbox mailbox;
    private final Backlog backlog = new Backlog();
    private final PollService polls;
    private volatile @Nullable GroupReader reader;
    private volatile boolean ending;
    private volatile long lag;

    Member(String name, Call first, Token token, Services services) {
        this.name = name;
        this.first = first;
        this.token = token;
        this.services = services;
        this.topics = new MemberTopics(token.subscription(), services.config(), services.logs());
        this.mailbox = new Mailbox(token);
        this.polls = new PollService(token, services, mailbox, backlog, this::accept);
        mailbox.submit(first);
    }

    /** Any thread. */
    void submit(Call call) {
        mailbox.submit(call);
        Optional.ofNullable(reader).ifPresent(GroupReader::wakeup);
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
            serveAll();
        } catch (FencedInstanceIdException replaced) {
            // Its client has gone on with another member, which a new one would fence in turn.
            leftOver = call -> call.answerWithNothing(token);
        } catch (RuntimeException | Error cause) {
            Problem failure = problemOf(cause);
            leftOver = call -> call.reply().completeExceptionally(failure);
        } finally {
            unlist.run();
        }
        mailbox.unanswered().forEach(leftOver);
    }

    private void serveAll() {
        Map<TopicPartition, Long> starts = services.admission().admit(first, topics.readBy(first.caller()));
        boolean replacesMember = !first.token().incarnation().isEmpty();
        KafkaConsumer<byte[], byte[]> consumer = services.consumers()
                .create(token.group(), name, services.pageBytes().getAsInt() / 2);
        try (GroupReader opened = new GroupReader(
                consumer,
                backlog,
                new MemberFormats(services.formats()),
                starts,
                replacesMember,
                this::awaitAcknowledgement)) {
            reader = opened;
            try {
                while (!ending) {
                    step(opened);
                }
            } finally {
                ending = true;
            }
        }
    }

    private void step(GroupReader reader) {
        try {
            reader.attend();
            accept(Duration.ZERO);
            Call call = mailbox.current();
            if (ending) {
                return;
            }
            if (call == null) {
                idle(reader);
            } else if (call.page() == null) {
                leave(reader, call);
            } else {
                poll(reader, call, call.page());
            }
        } catch (WakeupException callArrived) {
            // The next step takes the call.
        } catch (Problem | TimeoutException refusal) {
            mailbox.fail(problemOf(refusal));
        }
    }

    /** Takes the next call, if one comes in time, and applies its token. */
    private void accept(Duration patience) {
        Call call = mailbox.next(patience);
        if (call == null) {
            return;
        }

        GroupReader opened = requireNonNull(reader);
        if (!opened.topics().stream().allMatch(topic -> call.caller().may(Permission.READ, topic))) {
            // The caller has lost a grant. The poll joins anew, with what the pattern matches for it now.
            ending = true;
        } else if (call.token().incarnation().equals(token.incarnation())) {
            try {
                opened.acknowledge(call.token().through());
            } catch (Problem madeUp) {
                mailbox.fail(madeUp);
            }
        }
    }

    private void awaitAcknowledgement() {
        if (!ending && mailbox.current() == null && backlog.awaitsAcknowledgement()) {
            accept(ACKNOWLEDGEMENT_GRACE.minus(mailbox.sinceReply()));
        }
    }

    private void idle(GroupReader reader) {
        if (!mailbox.isKnownToClient()
                || mailbox.sinceReply().compareTo(services.config().idleTimeout()) > 0) {
            ending = true;
            return;
        }
        reader.commitSoon();

        if (reader.topics().isEmpty() || polls.hasNextPage()) {
            accept(GroupReader.TICK);
        } else {
            reader.fetch(GroupReader.TICK);
        }
    }

    /** The reply comes once the member has left. */
    private void leave(GroupReader reader, Call call) {
        if (reader.commitNow()) {
            ending = true;
        } else if (call.isOlderThan(PollService.JOIN_PATIENCE)) {
            throw new Problem(
                    ErrorCode.CLUSTER_UNAVAILABLE,
                    "Nothing is committed yet: " + KafkaProblems.group(token.group()) + " is rebalancing");
        } else {
            reader.fetch(GroupReader.TICK);
        }
    }

    private void poll(GroupReader reader, Call call, PageRequest request) {
        Set<String> wanted = topics.readBy(call.caller());
        if (wanted.isEmpty() && !reader.topics().isEmpty()) {
            // A consumer cannot stay in a group for no topics. The poll's next member waits outside it for a match.
            ending = true;
            return;
        }
        if (reader.topics().isEmpty()
                && !wanted.isEmpty()
                && token.subscription().pattern() != null) {
            // Others may have made the group theirs while the pattern matched nothing.
            services.admission().readableGroup(call);
        }
        reader.follow(wanted, request);
        polls.step(reader, call, request);
        lag = backlog.size() + reader.unfetched();
    }

    private Problem problemOf(Throwable failure) {
        return KafkaProblems.of(failure, KafkaProblems.group(token.group()));
    }
}
