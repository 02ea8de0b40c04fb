package dev.sluice.definitions;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.sluice.cluster.AdminLookups;
import dev.sluice.cluster.ClientSettings;
import dev.sluice.cluster.ClusterWatch;
import dev.sluice.cluster.InternalNames;
import dev.sluice.cluster.KafkaProblems;
import dev.sluice.cluster.MissingTopics;
import dev.sluice.cluster.TopicConfigs;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import io.quarkus.runtime.StartupEvent;
import jakarta.annotation.PreDestroy;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.TimeoutException;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * The definitions that all replicas share, in a compacted topic that each of them reads once a second. The topic is
 * created by the first change. Calls that reach the cluster block, and throw a {@link Problem}.
 */
@Singleton
public class Definitions {
    private static final Logger LOG = Logger.getLogger(Definitions.class);
    private static final int MOST_ATTEMPTS = 20;

    private final Admin admin;
    private final ClientSettings clients;
    private final MissingTopics missing;
    private final ClusterWatch cluster;
    private final String topicName;
    private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
    private final ReentrantLock turn = new ReentrantLock(true);
    private final ScheduledExecutorService follower =
            Executors.newSingleThreadScheduledExecutor(new ThreadFactoryBuilder()
                    .setNameFormat("sluice-definitions")
                    .setDaemon(true)
                    .build());
    private @Nullable DefinitionTopic topic;
    /** Null until a topic has been read to its end. */
    private volatile @Nullable DefinitionTopic loaded;

    private volatile boolean tried;

    Definitions(Admin admin, ClientSettings clients, MissingTopics missing, ClusterWatch cluster, InternalNames names) {
        this.admin = admin;
        this.clients = clients;
        this.missing = missing;
        this.cluster = cluster;
        this.topicName = names.of("definitions");
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The schedule ends with the executor.
    void start(@Observes StartupEvent event) {
        follower.scheduleWithFixedDelay(this::follow, 0, 1, TimeUnit.SECONDS);
    }

    private void follow() {
        try {
            refresh();
        } catch (Problem unavailable) {
            LOG.debug("The definitions cannot be read just now", unavailable);
        } catch (RuntimeException | Error fault) {
            // Thrown, it would end the schedule.
            LOG.error("Reading the definitions failed, and goes on", fault);
        }
        tried = true;
    }

    /** Whether the first attempt to read them is over. */
    boolean hasTried() {
        return tried;
    }

    /** The listener runs after every look at the topic, on any thread, and must not block. */
    public void onRefresh(Runnable listener) {
        listeners.add(listener);
    }

    /** By name, deleted ones too, as of the last refresh. */
    public Map<String, Definition> all(String kind) {
        DefinitionTopic known = loaded;
        return known == null ? Map.of() : known.revisions().all(kind);
    }

    public Optional<Definition> find(String kind, String name) {
        return Optional.ofNullable(loaded).flatMap(known -> known.revisions().find(kind, name));
    }

    /** Tells this deployment on this cluster from any other. Empty while there are no definitions. */
    public Optional<Uuid> topicId() {
        return Optional.ofNullable(loaded).map(DefinitionTopic::id);
    }

    /** Takes in all that was stored before the call. */
    public void refresh() {
        inTurn(() -> KafkaProblems.unless(ErrorCode.BROKER_REFUSED, this::catchUp));
    }

    /**
     * Stores the next revision, unless it would be the same. The change is given the latest one, and may throw a problem.
     * It runs again whenever another replica's change has come first.
     */
    public Definition update(String kind, String name, Function<Optional<Definition>, Definition.Draft> change) {
        return inTurn(() -> {
            for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
                boolean exists = catchUp();
                listeners.forEach(Runnable::run);
                Optional<Definition> current = find(kind, name);
                Definition.Draft draft = change.apply(current);
                if (current.map(Definition::asDraft).equals(Optional.of(draft))) {
                    return current.get();
                }
                long revision = current.map(Definition::revision).orElse(0L) + 1;
                Definition next =
                        new Definition(kind, name, revision, Envelope.VERSION, draft.deleted(), draft.content());
                if (!exists) {
                    create(attempt);
                } else if (requireNonNull(topic).propose(next)) {
                    return next;
                }
            }
            throw new Problem(ErrorCode.OVERLOADED, "Other calls keep changing " + Problem.quote(name));
        });
    }

    /** A later attempt waits, as the brokers hear of a new topic one by one. */
    private void create(int attempt) {
        Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(25L * attempt));
        missing.create(topicName, 1, TopicConfigs.compacted(16 << 20));
    }

    /** False if there is no topic. What was read stays then, as a broker that has just come back may not know it. */
    private boolean catchUp() {
        Optional<Uuid> id = AdminLookups.topicId(admin, topicName);
        if (id.isEmpty()) {
            return false;
        }
        if (topic == null || !topic.id().equals(id.get())) {
            Optional.ofNullable(topic).ifPresent(DefinitionTopic::close);
            topic = new DefinitionTopic(topicName, id.get(), clients);
        }
        topic.catchUp();
        loaded = topic;
        return true;
    }

    private <T> T inTurn(Supplier<T> call) {
        cluster.outage().ifPresent(outage -> {
            throw outage;
        });
        if (!Uninterruptibles.tryLockUninterruptibly(turn, ClusterWatch.FAILOVER_TIME)) {
            throw KafkaProblems.of(new TimeoutException(), KafkaProblems.topic(topicName));
        }
        try {
            if (follower.isShutdown()) {
                throw new Problem(ErrorCode.SHUTTING_DOWN, "This replica is stopping");
            }
            return call.get();
        } catch (RuntimeException failure) {
            throw KafkaProblems.of(failure, KafkaProblems.topic(topicName));
        } finally {
            turn.unlock();
            listeners.forEach(Runnable::run);
        }
    }

    @PreDestroy
    void close() {
        follower.shutdown();
        if (Uninterruptibles.tryLockUninterruptibly(turn, Duration.ofSeconds(1))) {
            Optional.ofNullable(topic).ifPresent(DefinitionTopic::close);
            turn.unlock();
        }
    }
}
