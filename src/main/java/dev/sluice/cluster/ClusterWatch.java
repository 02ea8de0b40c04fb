package dev.sluice.cluster;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeFeaturesOptions;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.Node;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Tells the failure of one broker, which is worth waiting out, from an outage of the cluster, which is not. It keeps
 * asking every broker. The open question also steers the Admin client's other calls away from a broker that hangs.
 */
@Singleton
public class ClusterWatch {
    /** By default Kafka gives a silent broker's partitions to others after 9 s, and its controller's job after 5 s. */
    public static final Duration FAILOVER_TIME = Duration.ofSeconds(30);

    private static final Logger LOG = Logger.getLogger(ClusterWatch.class);
    private static final long TICK_MILLIS = 500;
    /** Counted in ticks, so that a pause of this process is not taken for an outage. */
    private static final int SILENT_TICKS_OF_AN_OUTAGE = 8;

    private static final int ANY_BROKER = -1;

    private final Admin admin;
    private final String subject;
    private final ScheduledExecutorService ticks = Executors.newSingleThreadScheduledExecutor(new ThreadFactoryBuilder()
            .setNameFormat("sluice-cluster-watch")
            .setDaemon(true)
            .build());
    private final Set<Integer> asked = ConcurrentHashMap.newKeySet();
    private final Set<CompletableFuture<?>> waiting = ConcurrentHashMap.newKeySet();
    private final AtomicInteger silentTicks = new AtomicInteger();
    private final CompletableFuture<Void> firstAnswer = new CompletableFuture<>();
    private volatile Collection<Node> brokers = List.of();
    private volatile @Nullable Problem lastFailure;

    @SuppressWarnings("FutureReturnValueIgnored") // The schedule ends with the executor.
    ClusterWatch(Admin admin, ClientSettings clients) {
        this.admin = admin;
        this.subject = "the cluster at " + clients.bootstrapServers();
        ticks.scheduleWithFixedDelay(
                () -> {
                    try {
                        tick();
                    } catch (RuntimeException | Error fault) {
                        // Thrown, it would end the schedule, and an outage would never be over.
                        LOG.error("The watch on the cluster failed, and goes on", fault);
                    }
                },
                0,
                TICK_MILLIS,
                TimeUnit.MILLISECONDS);
    }

    /** Present while no broker has answered for some seconds. */
    public Optional<Problem> outage() {
        if (silentTicks.get() <= SILENT_TICKS_OF_AN_OUTAGE) {
            return Optional.empty();
        }
        return Optional.ofNullable(lastFailure)
                .or(() -> Optional.of(
                        new Problem(ErrorCode.CLUSTER_UNAVAILABLE, "Kafka did not answer in time for " + subject)));
    }

    /** The call's outcome, or a 503 as soon as there is an outage. The call itself goes on. */
    @SuppressWarnings("CollectionUndefinedEquality") // Identity is what is wanted.
    public <T> CompletableFuture<T> unlessDown(CompletableFuture<T> call) {
        if (call.isDone()) {
            return call;
        }
        // Not a copy: that of a future from Kafka refuses to be completed by anyone else.
        CompletableFuture<T> outcome = new CompletableFuture<>();
        waiting.add(outcome);
        var unused = call.whenComplete((result, failure) -> {
            waiting.remove(outcome);
            if (failure == null) {
                outcome.complete(result);
            } else {
                outcome.completeExceptionally(failure);
            }
        });
        return outcome;
    }

    /** The number of brokers. Just after the start it blocks until that is known, and in an outage it throws. */
    int brokers() {
        KafkaProblems.await(unlessDown(firstAnswer));
        outage().ifPresent(problem -> {
            throw problem;
        });
        return brokers.size();
    }

    private void tick() {
        silentTicks.updateAndGet(ticks -> Math.min(ticks, SILENT_TICKS_OF_AN_OUTAGE) + 1);
        outage().ifPresent(problem -> waiting.removeIf(call -> call.completeExceptionally(problem)));
        ask(ANY_BROKER, () -> admin.describeCluster().nodes().thenApply(nodes -> brokers = nodes));
        for (Node broker : brokers) {
            ask(
                    broker.id(),
                    () -> admin.describeFeatures(new DescribeFeaturesOptions().nodeId(broker.id()))
                            .featureMetadata());
        }
    }

    private void ask(int broker, Supplier<KafkaFuture<?>> question) {
        if (asked.add(broker)) {
            var unused = question.get().whenComplete((answer, failure) -> {
                asked.remove(broker);
                lastFailure = failure == null ? null : KafkaProblems.of(failure, subject);
                if (failure == null) {
                    silentTicks.set(0);
                    firstAnswer.complete(null);
                }
            });
        }
    }

    @PreDestroy
    void close() {
        ticks.shutdownNow();
    }
}
