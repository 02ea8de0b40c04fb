package dev.sluice.cluster;

import jakarta.enterprise.inject.Default;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Liveness;

/** Fails liveness when a thread has died that the service cannot work without, and that nothing starts again. */
@Default
@Liveness
@Singleton
public class EssentialThreads implements HealthCheck {
    private final Set<Thread> watched = ConcurrentHashMap.newKeySet();

    /** Takes a thread that has been started. Run the result before the thread is ended on purpose. */
    public Runnable watch(Thread thread) {
        watched.add(thread);
        return () -> watched.remove(thread);
    }

    /** Watches the network thread of a producer or an Admin client, which an {@link Error} ends for good. */
    public Runnable watchClient(String clientId) {
        List<Runnable> watches = Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().endsWith("-thread | " + clientId))
                .map(this::watch)
                .toList();
        return () -> watches.forEach(Runnable::run);
    }

    @Override
    public HealthCheckResponse call() {
        return watched.stream()
                .filter(thread -> !thread.isAlive())
                .findAny()
                .map(dead -> HealthCheckResponse.named("threads")
                        .down()
                        .withData("reason", "The thread " + dead.getName() + " has died; the log has the cause"))
                .orElseGet(() -> HealthCheckResponse.named("threads").up())
                .withData("watched", watched.size())
                .build();
    }
}
