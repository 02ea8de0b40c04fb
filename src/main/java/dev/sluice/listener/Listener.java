package dev.sluice.listener;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.smallrye.common.annotation.Identifier;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.eclipse.microprofile.reactive.messaging.Acknowledgment;
import org.eclipse.microprofile.reactive.messaging.Incoming;

/** The push consumer. Each of its Kafka consumers hands over one poll at a time, and keeps its group while that waits. */
@Singleton
class Listener {
    private final Courier courier;
    private final Members members;

    /** An outage holds a thread for as long as it lasts, which Vert.x's workers do not allow. */
    private final ExecutorService threads = Executors.newCachedThreadPool(new ThreadFactoryBuilder()
            .setNameFormat("sluice-push-%d")
            .setDaemon(true)
            .build());

    Listener(Courier courier, @Identifier(Members.STRATEGY) Members members) {
        this.courier = courier;
        this.members = members;
    }

    @Incoming(ListenerChannel.NAME)
    @Acknowledgment(Acknowledgment.Strategy.NONE)
    CompletionStage<Void> push(List<Run> runs) {
        if (members.isStopping()) {
            // Never completing keeps the consumer paused until it closes.
            return new CompletableFuture<>();
        }
        Member member = runs.get(0).lease().holder();
        return CompletableFuture.runAsync(() -> courier.deliver(new Poll(runs)), threads)
                .whenComplete((unused, fault) -> {
                    member.pollSettled();
                    if (fault != null) {
                        // SmallRye logs it and closes the consumer. Nothing undelivered has been committed.
                        member.trouble().failed("The consumer has stopped; the log has the cause");
                    }
                });
    }

    @PreDestroy
    void close() {
        threads.shutdownNow();
    }
}
