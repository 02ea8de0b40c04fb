package dev.sluice.pipelines.runtime;

import com.google.common.base.Stopwatch;
import jakarta.inject.Singleton;
import java.time.Duration;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Readiness;

/**
 * Holds a new replica back for the moment in which its pipelines create their topics, so that the first write finds them.
 * Once up, it stays so.
 */
@Readiness
@Singleton
class TopicsReadiness implements HealthCheck {
    private static final Duration TIMEOUT = Duration.ofSeconds(15);

    private final PipelineSupervisor supervisor;
    private final Stopwatch sinceFirstAsked = Stopwatch.createStarted();
    private volatile boolean up;

    TopicsReadiness(PipelineSupervisor supervisor) {
        this.supervisor = supervisor;
    }

    @Override
    public HealthCheckResponse call() {
        up = up || supervisor.haveAllTried() || sinceFirstAsked.elapsed().compareTo(TIMEOUT) > 0;
        return HealthCheckResponse.named("pipeline-topics").status(up).build();
    }
}
