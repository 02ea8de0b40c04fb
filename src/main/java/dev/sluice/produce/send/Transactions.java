package dev.sluice.produce.send;

import com.google.common.base.Stopwatch;
import dev.sluice.cluster.InternalNames;
import dev.sluice.cluster.TopicDeletion;
import dev.sluice.cluster.TopicInfo;
import dev.sluice.memory.Budget;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import dev.sluice.produce.WriteConfig;
import jakarta.annotation.PreDestroy;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;

/**
 * A pool of transactional producers. Each has a random transactional id, so replicas never fence each other; the broker
 * aborts what a dead replica left open when the transaction times out.
 */
@Singleton
public class Transactions {
    private static final Duration WAIT_FOR_TURN = Duration.ofSeconds(5);
    /** Bounds the waits for a commit and an abort, which only this producer's own thread makes. */
    private static final int MAX_BLOCK_MILLIS = 8_000;

    /** Kafka finishes a commit after it has answered, and holds a producer that comes back too soon for 20 ms. */
    private static final Duration REST = Duration.ofMillis(10);

    private final Outlets outlets;
    private final InternalNames names;
    private final Executor workers;
    private final int limit;
    private final Budget turns;
    private final BlockingQueue<Pooled> idle;

    private record Pooled(Outlet outlet, int batchSize, Stopwatch resting) {}

    Transactions(Outlets outlets, InternalNames names, WriteConfig config, ExecutorService workers) {
        this.outlets = outlets;
        this.names = names;
        this.workers = workers;
        this.limit = config.writes().maxTransactions();
        this.turns = new Budget(limit);
        this.idle = new ArrayBlockingQueue<>(limit);
    }

    public CompletableFuture<Session> begin(TopicInfo topic) {
        Budget.Share turn = turns.share(topic.name());
        return turn.growTo(1, WAIT_FOR_TURN)
                .thenComposeAsync(granted -> granted ? begin(outlets.batchSizeFor(topic), turn) : refuse(), workers)
                .whenComplete((session, failure) -> turn.shrinkTo(failure == null ? 1 : 0));
    }

    private CompletableFuture<Session> refuse() {
        throw new Problem(
                ErrorCode.OVERLOADED,
                "Too many transactions are open: a topic gets half of " + limit + " (sluice.writes.max-transactions)");
    }

    private CompletableFuture<Session> begin(int batchSize, Budget.Share turn) {
        Pooled reused = takeIdle(batchSize);
        Pooled pooled = reused != null ? reused : open(batchSize);
        return pooled.outlet()
                .run(producer -> {
                    if (reused == null) {
                        producer.initTransactions();
                    }
                    producer.beginTransaction();
                })
                .whenComplete((begun, failure) -> {
                    if (failure != null) {
                        pooled.outlet().close();
                    }
                })
                .thenApply(begun -> new Transaction(pooled, turn));
    }

    private @Nullable Pooled takeIdle(int batchSize) {
        boolean mayOpen = idle.size() + turns.used() <= limit;
        for (Pooled pooled : List.copyOf(idle)) {
            boolean tooSoon = mayOpen && pooled.resting().elapsed().compareTo(REST) < 0;
            if (pooled.batchSize() == batchSize && !tooSoon && idle.remove(pooled)) {
                return pooled;
            }
        }
        return null;
    }

    private Pooled open(int batchSize) {
        Map<String, Object> transactional = Map.of(
                ProducerConfig.TRANSACTIONAL_ID_CONFIG,
                names.of("write-" + Uuid.randomUuid()),
                ProducerConfig.ACKS_CONFIG,
                "all",
                ProducerConfig.ENABLE_IDEMPOTENCE_CONFIG,
                true,
                ProducerConfig.MAX_BLOCK_MS_CONFIG,
                MAX_BLOCK_MILLIS);
        return new Pooled(outlets.open(batchSize, transactional), batchSize, Stopwatch.createUnstarted());
    }

    void forget(@Observes TopicDeletion deletion) {
        idle.forEach(pooled -> pooled.outlet().forget(deletion.topic()));
    }

    @PreDestroy
    void close() {
        idle.forEach(pooled -> pooled.outlet().close());
    }

    private final class Transaction implements Session {
        private final Pooled pooled;
        private final Budget.Share turn;

        Transaction(Pooled pooled, Budget.Share turn) {
            this.pooled = pooled;
            this.turn = turn;
        }

        @Override
        public Outlet outlet() {
            return pooled.outlet();
        }

        @Override
        public CompletableFuture<Void> end(boolean commit) {
            CompletableFuture<Void> ended = outlet().run(
                            commit ? Producer::commitTransaction : Producer::abortTransaction)
                    .whenComplete((done, failure) -> {
                        if (failure != null
                                || !idle.offer(new Pooled(outlet(), pooled.batchSize(), Stopwatch.createStarted()))) {
                            outlet().close();
                        }
                        turn.shrinkTo(0);
                    });
            // Nothing is committed either way, so a broker that is down need not delay the caller a second time.
            return commit ? ended : ended.copy().completeOnTimeout(null, 1, TimeUnit.SECONDS);
        }
    }
}
