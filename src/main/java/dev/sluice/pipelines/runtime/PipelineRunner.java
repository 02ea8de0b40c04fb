package dev.sluice.pipelines.runtime;

import com.google.common.base.Throwables;
import com.google.common.collect.Comparators;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.sluice.cluster.ClusterWatch;
import dev.sluice.pipelines.definition.Pipeline;
import dev.sluice.pipelines.definition.Registration;
import dev.sluice.pipelines.runtime.Status.State;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.function.BooleanSupplier;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Owns one pipeline on this replica. Its own thread brings the pipeline's application into line with its definition, so
 * nothing that one pipeline waits for holds up another.
 */
final class PipelineRunner {
    private static final Logger LOG = Logger.getLogger(PipelineRunner.class);
    private static final Duration FIRST_RETRY = Duration.ofMillis(25);
    private static final Duration TICK = Duration.ofSeconds(1);
    private static final Duration RETRY_REFUSED_AFTER = Duration.ofSeconds(5);
    static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(20);
    private static final Status CHECKING = new Status(State.STARTING, "Checking topics");

    private final String name;
    private final Launcher launcher;
    private final ClusterWatch cluster;
    private final BooleanSupplier mayEnd;
    private final Semaphore wakeUps = new Semaphore(0);
    private final Thread thread;
    private volatile Goal goal = new Goal(null, new CompletableFuture<>());
    private volatile @Nullable RunningPipeline running;
    private volatile Status beforeStart = CHECKING;
    /** Set when the service stops. */
    private volatile @Nullable Duration closeTimeout;

    /**
     * @param registration null once the pipeline is gone
     * @param begun completes when the application has been started, stopped or removed accordingly
     */
    private record Goal(@Nullable Registration registration, CompletableFuture<Void> begun) {
        /** A paused one with rows runs to answer queries. */
        Optional<Pipeline> toRun() {
            return Optional.ofNullable(registration)
                    .flatMap(Registration::stored)
                    .filter(pipeline -> pipeline.enabled() || pipeline.hasRows());
        }
    }

    /** @param mayEnd is asked when the pipeline is gone, and says no if it has come back meanwhile */
    PipelineRunner(String name, Launcher launcher, ClusterWatch cluster, BooleanSupplier mayEnd) {
        this.name = name;
        this.launcher = launcher;
        this.cluster = cluster;
        this.mayEnd = mayEnd;
        thread = new Thread(this::run, "sluice-pipeline-" + name);
        thread.setDaemon(true);
    }

    Thread thread() {
        return thread;
    }

    /** Does not block. One call at a time. */
    void follow(@Nullable Registration registration) {
        Goal before = goal;
        if (!Optional.ofNullable(registration).equals(Optional.ofNullable(before.registration()))) {
            goal = new Goal(registration, new CompletableFuture<>());
            before.begun().complete(null);
            wakeUps.release();
        }
    }

    CompletableFuture<Void> followed() {
        return goal.begun();
    }

    /** Does not block. The thread ends when the application has closed, or has had this long to. */
    void stop(Duration timeout) {
        closeTimeout = timeout;
        wakeUps.release();
    }

    Status status() {
        RunningPipeline now = running;
        return now == null || !goal.begun().isDone() ? beforeStart : now.status();
    }

    Optional<StreamsApplication> application() {
        return Optional.ofNullable(running).map(RunningPipeline::application);
    }

    private void run() {
        while (closeTimeout == null) {
            Goal now = goal;
            Registration registration = now.registration();
            if (registration == null) {
                if (remove(now) && mayEnd.getAsBoolean()) {
                    return;
                }
            } else {
                if (now.toRun().isPresent()) {
                    retry(now, () -> running = launcher.launch(registration));
                }
                now.begun().complete(null);
                runUntilOutdated(now);
            }
            beforeStart = CHECKING;
        }
    }

    private boolean remove(Goal gone) {
        retry(gone, () -> {
            if (!launcher.retirement().sweep(name::equals)) {
                throw new Problem(ErrorCode.PIPELINE_UNAVAILABLE, "Another replica still runs it");
            }
        });
        gone.begun().complete(null);
        return holds(gone);
    }

    /** Until the attempt succeeds, or the goal has changed. */
    private void retry(Goal wanted, Runnable attempt) {
        Status logged = null;
        for (Duration pause = FIRST_RETRY; holds(wanted); pause = Comparators.min(pause.multipliedBy(2), TICK)) {
            try {
                attempt.run();
                return;
            } catch (RuntimeException | Error failure) {
                beforeStart = statusAfter(failure);
            }
            boolean failed = beforeStart.state() == State.FAILED;
            if ((failed || pause.equals(TICK)) && !beforeStart.equals(logged) && holds(wanted)) {
                logged = beforeStart;
                LOG.warnf("The %s is held up: %s", Pipeline.subject(name), logged.reason());
            }
            rest(failed ? RETRY_REFUSED_AFTER : pause);
        }
    }

    /** A broker that is behind does not know a topic that was just created. */
    private static Status statusAfter(Throwable failure) {
        if (failure instanceof Problem problem) {
            boolean passing = problem.code().isTemporary() || problem.code() == ErrorCode.TOPIC_NOT_FOUND;
            return new Status(passing ? State.STARTING : State.FAILED, problem.detail());
        }
        return new Status(
                ThreadReplacement.isOutage(failure) ? State.STARTING : State.FAILED,
                Throwables.getRootCause(failure).toString());
    }

    private void runUntilOutdated(Goal wanted) {
        RunningPipeline now = running;
        if (now == null) {
            while (holds(wanted)) {
                rest(TICK.multipliedBy(60));
            }
            return;
        }
        beforeStart = CHECKING;
        Optional<String> outdated = Optional.empty();
        while (holds(wanted) && outdated.isEmpty()) {
            try {
                outdated = now.watch(cluster.outage().isPresent());
            } catch (RuntimeException | Error fault) {
                LOG.errorf(fault, "The watch on the %s failed, and goes on", Pipeline.subject(name));
            }
            rest(TICK);
        }
        outdated.ifPresent(reason -> LOG.warnf("The %s starts again. %s", Pipeline.subject(name), reason));
        boolean closed = false;
        while (!closed) {
            Duration last = closeTimeout;
            closed = now.close(last == null ? CLOSE_TIMEOUT : last) || last != null;
        }
        running = null;
    }

    @SuppressWarnings("ReferenceEquality")
    private boolean holds(Goal wanted) {
        return goal == wanted && closeTimeout == null;
    }

    private void rest(Duration longest) {
        var unused = Uninterruptibles.tryAcquireUninterruptibly(wakeUps, longest);
    }
}
