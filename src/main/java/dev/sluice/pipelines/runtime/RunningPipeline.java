package dev.sluice.pipelines.runtime;

import com.google.common.base.Stopwatch;
import dev.sluice.pipelines.clients.PipelineClients;
import dev.sluice.pipelines.runtime.Status.State;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/** A built-in pipeline's application while it runs, and the watch on it. All but {@link #status} is for its runner's thread. */
final class RunningPipeline {
    private static final Duration CHECK_TOPICS_EVERY = Duration.ofSeconds(10);
    private static final Duration RETRY_FAILED_AFTER = Duration.ofMinutes(5);

    private final StreamsApplication application;
    private final PipelineClients clients;
    private final TopicWatch topics;
    private final ThreadWatch threads;
    private final Path stateDir;
    private final Runnable releaseMemory;
    private final Stopwatch sinceTopicCheck = Stopwatch.createStarted();
    private final Stopwatch sinceHealthy = Stopwatch.createStarted();

    RunningPipeline(
            StreamsApplication application,
            PipelineClients clients,
            TopicWatch topics,
            ThreadWatch threads,
            Path stateDir,
            Runnable releaseMemory) {
        this.application = application;
        this.clients = clients;
        this.topics = topics;
        this.threads = threads;
        this.stateDir = stateDir;
        this.releaseMemory = releaseMemory;
    }

    StreamsApplication application() {
        return application;
    }

    Status status() {
        Status own = application.status();
        return own.state() == State.FAILED
                ? own
                : topics.fault()
                        .or(threads::fault)
                        .map(fault -> new Status(State.FAILED, fault))
                        .orElse(own);
    }

    /** For about once a second. May block. Gives a reason if the application must be closed, and started anew. */
    Optional<String> watch(boolean outage) {
        application.updateMeters();
        if (outage || application.isRecovering()) {
            threads.excuse();
        }
        if (!outage && sinceTopicCheck.elapsed().compareTo(CHECK_TOPICS_EVERY) >= 0) {
            topics.check(clients.wasBusyWithin(CHECK_TOPICS_EVERY));
            sinceTopicCheck.reset().start();
        }
        if (status().state() != State.FAILED) {
            sinceHealthy.reset().start();
        } else if (sinceHealthy.elapsed().compareTo(RETRY_FAILED_AFTER) >= 0) {
            return Optional.of("It has failed");
        }
        // Streams neither makes its directory again nor takes new settings.
        if (!Files.exists(stateDir)) {
            return Optional.of("The directory " + stateDir + " was deleted");
        }
        return topics.hasSourceBecomeTiered()
                ? Optional.of("Its source has been given tiered storage")
                : Optional.empty();
    }

    /** False if it takes longer. Call it until it returns true, and then no more. */
    boolean close(Duration timeout) {
        boolean closed = application.close(timeout);
        if (closed) {
            releaseMemory.run();
        }
        return closed;
    }
}
