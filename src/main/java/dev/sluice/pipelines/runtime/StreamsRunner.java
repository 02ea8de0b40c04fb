package dev.sluice.pipelines.runtime;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.collect.Comparators;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.sluice.cluster.ClusterWatch;
import dev.sluice.cluster.EssentialThreads;
import dev.sluice.cluster.KafkaProblems;
import dev.sluice.pipelines.definition.Pipelines;
import dev.sluice.pipelines.definition.StreamsRuntimeConfig;
import dev.sluice.pipelines.runtime.Status.State;
import dev.sluice.pipelines.topology.PipelineTopics;
import dev.sluice.pipelines.topology.StreamThreadClients;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.LaunchMode;
import io.quarkus.runtime.Quarkus;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import io.quarkus.runtime.configuration.ConfigurationException;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.streams.CloseOptions;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.StreamsMetadata;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.errors.InvalidStateStoreException;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Runs the topology, in place of the extension's producer, which starts Streams before the cluster can be checked and
 * closes it without a time limit. A thread of its own does the waiting, so the service starts without a broker.
 */
@Singleton
public class StreamsRunner {
    private static final Logger LOG = Logger.getLogger(StreamsRunner.class);
    private static final Duration FIRST_RETRY = Duration.ofMillis(25);
    private static final Duration LAST_RETRY = Duration.ofSeconds(1);
    private static final Duration TICK = Duration.ofSeconds(1);
    private static final int TICKS_A_TOPIC_CHECK = 10;
    private static final Duration CLOSE_PATIENCE = Duration.ofSeconds(20);

    private final Topology topology;
    private final StreamThreadClients clients;
    private final Preparation preparation;
    private final PipelineTopics topics;
    private final Restores restores;
    private final Admin admin;
    private final ClusterWatch cluster;
    private final CountDownLatch stopping = new CountDownLatch(1);
    private final ThreadReplacement replacement;
    private final Thread supervisor = new Thread(this::supervise, "sluice-pipelines");
    private volatile Status beforeStart = new Status(State.STARTING, "Checking topics");
    private volatile @Nullable String topicFault;
    private volatile @Nullable KafkaStreams streams;
    private volatile @Nullable ThreadWatch threads;
    private volatile Runnable stopWatchingSupervisor = () -> {};
    private volatile boolean hasRun;
    private @Nullable Status logged;

    StreamsRunner(
            Topology topology,
            StreamThreadClients clients,
            Preparation preparation,
            PipelineTopics topics,
            Restores restores,
            Admin admin,
            ClusterWatch cluster,
            StreamsRuntimeConfig settings,
            MeterRegistry meters) {
        this.cluster = cluster;
        this.topology = topology;
        this.clients = clients;
        this.preparation = preparation;
        this.topics = topics;
        this.restores = restores;
        this.admin = admin;
        this.replacement = new ThreadReplacement(settings.maxFailures(), stopping, this::checkTopics, meters);
    }

    void start(@Observes StartupEvent event, Pipelines pipelines, EssentialThreads essential) {
        if (!pipelines.all().isEmpty()) {
            supervisor.setDaemon(true);
            supervisor.start();
            stopWatchingSupervisor = essential.watch(supervisor);
        }
    }

    private void supervise() {
        try {
            while (stopping.getCount() > 0) {
                startWhenPossible().ifPresent(this::watchUntilOutdated);
            }
        } catch (ConfigurationException | ConfigException refusal) {
            beforeStart = new Status(State.FAILED, refusal.getMessage());
            LOG.error(refusal.getMessage());
            if (LaunchMode.current() == LaunchMode.NORMAL) {
                Quarkus.asyncExit(1);
            }
        }
    }

    /** Empty if the service stops first. */
    private Optional<StreamsConfig> startWhenPossible() {
        for (Duration pause = FIRST_RETRY; ; pause = Comparators.min(pause.multipliedBy(2), LAST_RETRY)) {
            Optional<StreamsConfig> started = tryToStart(pause.equals(LAST_RETRY));
            if (started.isPresent() || isStoppedWithin(pause)) {
                return started;
            }
        }
    }

    /** Streams neither makes its directory again nor takes new settings, so for either it is closed, to be started anew. */
    private void watchUntilOutdated(StreamsConfig config) {
        Path state = Path.of(
                config.getString(StreamsConfig.STATE_DIR_CONFIG),
                config.getString(StreamsConfig.APPLICATION_ID_CONFIG));
        boolean hasState = Files.exists(state);
        boolean tiered = topics.hasTieredSource();
        for (int tick = 1; !isStoppedWithin(TICK); tick++) {
            if (cluster.outage().isPresent() || replacement.isPausing()) {
                requireNonNull(threads).excuse();
            }
            if (tick % TICKS_A_TOPIC_CHECK == 0) {
                checkTopics();
            }
            if (hasState && !Files.exists(state)) {
                closeBecause("The directory " + state + " was deleted");
                return;
            }
            if (topics.hasTieredSource() && !tiered) {
                closeBecause("A source has been given tiered storage");
                return;
            }
        }
    }

    private void closeBecause(String reason) {
        LOG.warnf("%s, so the pipelines start again", reason);
        KafkaStreams running = requireNonNull(streams);
        requireNonNull(threads).excuse();
        boolean closed = false;
        while (!closed && stopping.getCount() > 0) {
            closed = close(running, TICK);
        }
        beforeStart = new Status(State.STARTING, reason);
        streams = null;
        restores.clear();
    }

    private Optional<StreamsConfig> tryToStart(boolean overdue) {
        Status waiting;
        try {
            Optional<StreamsConfig> config = preparation.attempt();
            if (config.isPresent()) {
                return config.filter(this::launch);
            }
            waiting = new Status(State.WAITING, "Replicas with other pipelines are still running");
        } catch (ConfigurationException | ConfigException refusal) {
            throw refusal;
        } catch (RuntimeException failure) {
            waiting = new Status(
                    State.STARTING,
                    failure instanceof Problem problem
                            ? problem.detail()
                            : Throwables.getRootCause(failure).toString());
        }
        if (overdue && !waiting.equals(logged) && stopping.getCount() > 0) {
            LOG.warnf("The pipelines cannot start yet: %s", waiting.reason());
            logged = waiting;
        }
        beforeStart = waiting;
        return Optional.empty();
    }

    private synchronized boolean launch(StreamsConfig config) {
        if (stopping.getCount() == 0) {
            return false;
        }
        KafkaStreams created = new KafkaStreams(topology, config, clients);
        created.setUncaughtExceptionHandler(replacement);
        created.setGlobalStateRestoreListener(restores);
        created.setStateListener((now, before) -> {
            if (now == KafkaStreams.State.RUNNING) {
                hasRun = true;
                restores.clear();
            }
        });
        threads = new ThreadWatch(clients, config);
        try {
            created.start();
        } catch (RuntimeException failure) {
            // Or the next attempt would find the state directory locked.
            close(created, CLOSE_PATIENCE);
            throw failure;
        }
        streams = created;
        return true;
    }

    /** Brings back a topic that was deleted from outside, and notices changed limits. */
    private void checkTopics() {
        try {
            topics.ensureNamed();
            topics.ensureInternal();
            topicFault = null;
        } catch (Problem failure) {
            // A topic that is there and then is not found was asked of a broker that is behind, as after a restart.
            topicFault = failure.code().isTemporary() || failure.code() == ErrorCode.TOPIC_NOT_FOUND
                    ? null
                    : failure.detail();
        }
    }

    private boolean isStoppedWithin(Duration pause) {
        return Uninterruptibles.awaitUninterruptibly(stopping, pause);
    }

    /** The last commit and a clean store spare the next start a restore. Without a broker there is no point waiting. */
    synchronized void stop(@Observes ShutdownEvent event) {
        stopWatchingSupervisor.run();
        stopping.countDown();
        KafkaStreams running = streams;
        if (running != null) {
            close(running, isClusterReachable() ? CLOSE_PATIENCE : Duration.ZERO);
        }
    }

    /** Without leaving the group, the next start would wait for the old members' sessions to end. */
    private static boolean close(KafkaStreams running, Duration timeout) {
        return running.close(CloseOptions.groupMembershipOperation(CloseOptions.GroupMembershipOperation.LEAVE_GROUP)
                .withTimeout(timeout));
    }

    private boolean isClusterReachable() {
        try {
            KafkaProblems.await(
                    admin.describeCluster(new DescribeClusterOptions().timeoutMs(2_000))
                            .nodes(),
                    "the cluster");
            return true;
        } catch (Problem unreachable) {
            return false;
        }
    }

    public Status status() {
        KafkaStreams running = streams;
        if (running == null) {
            return beforeStart;
        }
        KafkaStreams.State state = running.state();
        if (state == KafkaStreams.State.ERROR || state == KafkaStreams.State.PENDING_ERROR) {
            return new Status(State.FAILED, replacement.lastFailure());
        }
        if (replacement.isPausing()) {
            return new Status(State.RECOVERING, replacement.lastFailure());
        }
        Optional<String> hung = requireNonNull(threads).fault();
        if (hung.isPresent() && stopping.getCount() > 0) {
            return new Status(State.FAILED, hung.get());
        }
        if (state == KafkaStreams.State.RUNNING) {
            return new Status(State.RUNNING, null);
        }
        if (restores.any()) {
            return new Status(State.RESTORING, null);
        }
        return hasRun ? new Status(State.REBALANCING, null) : new Status(State.STARTING, "Waiting for tasks");
    }

    /** Whether the tasks have all been running at some time. */
    boolean hasRun() {
        return hasRun;
    }

    /** Names a topic that has gone since the start, and cannot be created again. */
    Optional<String> topicFault() {
        return Optional.ofNullable(topicFault);
    }

    /** Every replica with its partitions, as of the last rebalance. */
    public Collection<StreamsMetadata> replicas() {
        KafkaStreams running = streams;
        try {
            return running == null ? List.of() : running.metadataForAllStreamsClients();
        } catch (IllegalStateException | InvalidStateStoreException notRunning) {
            return List.of();
        }
    }
}
