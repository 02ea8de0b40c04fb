package dev.sluice.pipelines.runtime;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.sluice.cluster.ClusterWatch;
import dev.sluice.cluster.KafkaProblems;
import dev.sluice.pipelines.definition.Pipeline;
import dev.sluice.pipelines.definition.PipelineChanges;
import dev.sluice.pipelines.definition.Pipelines;
import dev.sluice.pipelines.definition.Registration;
import dev.sluice.pipelines.runtime.Status.State;
import dev.sluice.pipelines.upgrade.Upgrade;
import dev.sluice.problem.Problem;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.streams.TopologyDescription;
import org.jboss.logging.Logger;

/** Keeps a {@link PipelineRunner} for each pipeline. Threads do the waiting, so the service starts without a broker. */
@Singleton
public class PipelineSupervisor {
    private static final Logger LOG = Logger.getLogger(PipelineSupervisor.class);

    private final Pipelines pipelines;
    private final PipelineChanges changes;
    private final Upgrade upgrade;
    private final Launcher launcher;
    private final CustomPipeline custom;
    private final ClusterWatch cluster;
    private final Admin admin;
    private final Map<String, PipelineRunner> runners = new ConcurrentHashMap<>();
    private final Map<String, String> loggedFaults = new HashMap<>();
    private final ScheduledExecutorService housekeeping =
            Executors.newSingleThreadScheduledExecutor(new ThreadFactoryBuilder()
                    .setNameFormat("sluice-pipelines")
                    .setDaemon(true)
                    .build());
    private volatile String unpublishedBecause = "Storing its definition";
    private boolean swept;

    PipelineSupervisor(
            Pipelines pipelines,
            PipelineChanges changes,
            Upgrade upgrade,
            Launcher launcher,
            CustomPipeline custom,
            ClusterWatch cluster,
            Admin admin) {
        this.pipelines = pipelines;
        this.changes = changes;
        this.upgrade = upgrade;
        this.launcher = launcher;
        this.custom = custom;
        this.cluster = cluster;
        this.admin = admin;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The schedules end with the executor.
    void start(@Observes StartupEvent event) {
        pipelines.onChange(this::follow);
        follow();
        housekeeping.scheduleWithFixedDelay(this::keepHouse, 0, 500, TimeUnit.MILLISECONDS);
    }

    /** Stores the configured pipelines, and once removes what was deleted while this replica was away. */
    private void keepHouse() {
        try {
            upgrade.requireDone();
            changes.publishConfigured();
            if (!swept && launcher.retirement().stateDir().isPresent()) {
                swept = launcher.retirement().sweep(name -> !runners.containsKey(name));
            }
        } catch (Problem obstacle) {
            boolean awaited = pipelines.all().stream().anyMatch(known -> known.revision() == 0);
            if (awaited && !obstacle.detail().equals(unpublishedBecause) && !housekeeping.isShutdown()) {
                LOG.warnf("The configured pipelines cannot start yet: %s", obstacle.detail());
            }
            unpublishedBecause = obstacle.detail();
        } catch (RuntimeException | Error fault) {
            // Thrown, it would end the schedule.
            LOG.error("Looking after the pipelines failed, and goes on", fault);
        }
    }

    private synchronized void follow() {
        if (housekeeping.isShutdown()) {
            return;
        }
        runners.forEach((name, runner) -> runner.follow(pipelines.find(name).orElse(null)));
        loggedFaults
                .keySet()
                .removeIf(name -> pipelines.find(name).map(Registration::fault).isEmpty());
        for (Registration known : pipelines.all()) {
            String fault = known.fault();
            if (fault != null && !fault.equals(loggedFaults.put(known.name(), fault))) {
                LOG.errorf("The %s cannot run: %s", Pipeline.subject(known.name()), fault);
            }
            if (!runners.containsKey(known.name())) {
                PipelineRunner runner = new PipelineRunner(known.name(), launcher, cluster, () -> forget(known.name()));
                runner.follow(known);
                runners.put(known.name(), runner);
                runner.thread().start();
            }
        }
    }

    private synchronized boolean forget(String name) {
        return pipelines.find(name).isEmpty() && runners.remove(name) != null;
    }

    /** Blocks until this replica has followed the latest definition, or for this long. */
    public void awaitFollowed(String name, Duration timeout) {
        runnerOf(name)
                .map(PipelineRunner::followed)
                .map(CompletableFuture::copy)
                .ifPresent(followed -> followed.completeOnTimeout(null, timeout.toMillis(), TimeUnit.MILLISECONDS)
                        .join());
    }

    /** Whether each pipeline has been launched, or waits for more than its topics. */
    boolean haveAllTried() {
        return upgrade.isWaiting()
                || pipelines.all().stream()
                        .allMatch(known -> statusOf(known).state() != State.STARTING
                                || applicationOf(known.name()).isPresent());
    }

    public Status statusOf(Registration known) {
        Pipeline pipeline = known.pipeline();
        if (pipeline == null || known.fault() != null) {
            return new Status(State.FAILED, known.fault());
        }
        if (!pipeline.enabled()) {
            return new Status(State.PAUSED, null);
        }
        return runnerOf(known.name())
                .filter(runner -> known.revision() > 0)
                .map(PipelineRunner::status)
                .orElseGet(() -> new Status(State.STARTING, unpublishedBecause));
    }

    public Optional<StreamsApplication> applicationOf(String name) {
        return runnerOf(name).flatMap(PipelineRunner::application);
    }

    public Optional<TopologyDescription> topologyOf(String name) {
        try {
            return Optional.of(launcher.topologyOf(name).describe());
        } catch (Problem wrong) {
            return Optional.empty();
        }
    }

    private Optional<PipelineRunner> runnerOf(String name) {
        return Optional.ofNullable(runners.get(name));
    }

    /** The last commit and a clean store spare the next start a restore. Without a broker there is no point waiting. */
    void stop(@Observes ShutdownEvent event) {
        List<PipelineRunner> all;
        synchronized (this) {
            housekeeping.shutdown();
            all = List.copyOf(runners.values());
        }
        Duration timeout = (!all.isEmpty() || custom.exists()) && isClusterReachable()
                ? PipelineRunner.CLOSE_TIMEOUT
                : Duration.ZERO;
        Instant deadline = Instant.now().plus(timeout).plusMillis(200);
        all.forEach(runner -> runner.stop(timeout));
        custom.stop(timeout);
        for (PipelineRunner runner : all) {
            Uninterruptibles.joinUninterruptibly(runner.thread(), Duration.between(Instant.now(), deadline));
        }
    }

    private boolean isClusterReachable() {
        return KafkaProblems.ifGiven(admin.describeCluster(new DescribeClusterOptions().timeoutMs(2_000))
                        .nodes())
                .isPresent();
    }
}
