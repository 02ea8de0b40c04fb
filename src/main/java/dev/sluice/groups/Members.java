package dev.sluice.groups;

import com.google.common.collect.Comparators;
import com.google.common.primitives.Ints;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.sluice.cluster.ClientSettings;
import dev.sluice.groups.fetch.Fetchers;
import dev.sluice.groups.fetch.GroupMemory;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import dev.sluice.record.TopicFormats;
import dev.sluice.replicas.Replicas;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.ShutdownDelayInitiatedEvent;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.Startup;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/** The group members that this replica runs. */
@Startup
@Singleton
class Members {
    private static final int SMALLEST_PAGE_BYTES = 16 * 1024;
    /** Stopping waits for requests, so polls are then cut short. */
    private static final Duration WAIT_WHILE_STOPPING = Duration.ofSeconds(1);

    private final GroupsConfig config;
    private final long pageMemory;
    private final Replicas replicas;
    private final Member.Services services;
    /** Changed under this object's lock, so that no call goes to a member that has taken its last. */
    private final Map<String, Member> members = new ConcurrentHashMap<>();

    private final ExecutorService threads = Executors.newCachedThreadPool(new ThreadFactoryBuilder()
            .setNameFormat("sluice-member-%d")
            .setDaemon(true)
            .build());
    private volatile boolean stopping;

    Members(
            GroupsConfig config,
            Replicas replicas,
            MemberConsumers consumers,
            Admission admission,
            OffsetLookup lookup,
            Failover failover,
            EndWatch endWatch,
            Fetchers fetchers,
            TopicFormats formats,
            Pages pages,
            GroupMemory memory,
            MeterRegistry meters) {
        // The rest is for the turns to fetch, and for pages on their way out.
        this.pageMemory = memory.capacity() / 4;
        this.config = config;
        this.replicas = replicas;
        this.services = new Member.Services(
                config,
                consumers,
                admission,
                lookup,
                failover,
                endWatch,
                fetchers,
                memory,
                formats,
                pages,
                this::pageBytes,
                this::allowedWait);
        meters.gauge("sluice.groups.members", members, Map::size);
        meters.gauge(
                "sluice.groups.lag",
                members,
                all -> all.values().stream().mapToLong(Member::lag).sum());
    }

    /** Does not block. A poll whose member is gone gets a new one, and so does a leave with a page to acknowledge. */
    void submit(Call call) {
        try {
            hand(call);
        } catch (Problem refusal) {
            call.reply().completeExceptionally(refusal);
        }
    }

    private synchronized void hand(Call call) {
        if (threads.isShutdown()) {
            throw new Problem(ErrorCode.SHUTTING_DOWN, "This replica is stopping");
        }
        String name = call.token().memberName(call.caller());
        Member member = members.get(name);
        if (member != null) {
            member.submit(call);
        } else if (call.page() != null || !call.receipt().page().isEmpty()) {
            start(name, call);
        } else {
            call.answerWithNothing(call.token());
        }
    }

    private void start(String name, Call first) {
        if (members.size() >= config.maxMembers()) {
            throw new Problem(
                    ErrorCode.OVERLOADED,
                    "This replica runs as many group members as it may: sluice.groups.max-members is "
                            + config.maxMembers()
                            + ". Send each reply's token with the next poll, and leave when done");
        }
        Member member = new Member(name, first, first.token().forNewMemberAt(replicas.id()), services);
        members.put(name, member);
        threads.execute(() -> member.run(() -> remove(name), this::submit));
    }

    private synchronized void remove(String name) {
        members.remove(name);
    }

    private int pageBytes() {
        long share = pageMemory / Math.max(1, members.size());
        return Ints.saturatedCast(Math.min(config.maxPageSize().asLongValue(), Math.max(SMALLEST_PAGE_BYTES, share)));
    }

    private Duration allowedWait(Duration asked) {
        return stopping ? Comparators.min(asked, WAIT_WHILE_STOPPING) : asked;
    }

    void prepareToStop(@Observes ShutdownDelayInitiatedEvent event) {
        stopping = true;
    }

    /** Runs before this replica stops being listed, so that whoever takes over finds the offsets committed. */
    void stop(@Observes @Priority(1) ShutdownEvent event) throws InterruptedException {
        synchronized (this) {
            threads.shutdown();
            members.values().forEach(Member::stop);
        }
        threads.awaitTermination(ClientSettings.CALL_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
    }
}
