package dev.sluice.produce.send;

import com.google.common.base.Stopwatch;
import dev.sluice.cluster.ClusterWatch;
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
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.producer.Producer;
import org.jspecify.annotations.Nullable;

/** Lends each atomic write a transactional producer from a pool. */
@Singleton
public class Transactions {
    /** Kafka finishes a commit after it has answered, and holds a producer that comes back too soon for 20 ms. */
    private static final Duration REST = Duration.ofMillis(10);

    private final TransactionalProducers producers;
    private final ClusterWatch cluster;
    private final Executor workers;
    private final int limit;
    private final Budget turns;
    private final BlockingQueue<Idle> idle;

    private record Idle(TransactionalProducers.Handle producer, Stopwatch resting) {}

    Transactions(TransactionalProducers producers, ClusterWatch cluster, WriteConfig config, ExecutorService workers) {
        this.producers = producers;
        this.cluster = cluster;
        this.workers = workers;
        this.limit = config.writes().maxTransactions();
        this.turns = new Budget(limit);
        this.idle = new ArrayBlockingQueue<>(limit);
    }

    /** The wait for a turn outlasts a failover, which holds up those who have the turns. */
    public CompletableFuture<Session> begin(TopicInfo topic) {
        Budget.Share turn = turns.share(topic.name());
        CompletableFuture<Session> begun = turn.growTo(1, ClusterWatch.FAILOVER_TIME)
                .thenComposeAsync(granted -> granted ? begin(topic, turn) : refuse(), workers)
                .whenComplete((session, failure) -> turn.shrinkTo(failure == null ? 1 : 0));
        return cluster.unlessDown(begun).whenComplete((session, failure) -> {
            if (failure != null) {
                var unused = begun.thenCompose(late -> late.end(false));
            }
        });
    }

    private CompletableFuture<Session> refuse() {
        throw new Problem(
                ErrorCode.OVERLOADED,
                "Too many transactions are open: a topic gets half of " + limit + " (sluice.writes.max-transactions)");
    }

    private CompletableFuture<Session> begin(TopicInfo topic, Budget.Share turn) {
        int batchSize = producers.batchSizeFor(topic);
        Idle rested = takeIdle(batchSize);
        boolean reused = rested != null
                && producers.isKnown(rested.producer(), rested.resting().elapsed());
        TransactionalProducers.Handle handle = rested == null
                ? producers.open(batchSize)
                : reused ? rested.producer() : producers.reopen(rested.producer());
        return handle.dispatcher()
                .run(producer -> {
                    if (!reused) {
                        producer.initTransactions();
                    }
                    // Otherwise the first record would wait for this, where an outage goes unnoticed.
                    producer.partitionsFor(topic.name());
                    producer.beginTransaction();
                })
                .whenComplete((begun, failure) -> {
                    if (failure != null) {
                        handle.close();
                    }
                })
                .thenApply(begun -> new Transaction(handle, turn));
    }

    /** Where none suits, it makes room for a new one. */
    private @Nullable Idle takeIdle(int batchSize) {
        boolean mayOpen = idle.size() + turns.used() <= limit;
        for (Idle candidate : List.copyOf(idle)) {
            boolean tooSoon = mayOpen && candidate.resting().elapsed().compareTo(REST) < 0;
            if (candidate.producer().batchSize() == batchSize && !tooSoon && idle.remove(candidate)) {
                return candidate;
            }
        }
        Idle surplus = mayOpen ? null : idle.poll();
        if (surplus != null) {
            surplus.producer().close();
        }
        return null;
    }

    void forget(@Observes TopicDeletion deletion) {
        idle.forEach(each -> each.producer().dispatcher().forget(deletion.topic()));
    }

    @PreDestroy
    void close() {
        idle.forEach(each -> each.producer().close());
    }

    private final class Transaction implements Session {
        private final TransactionalProducers.Handle producer;
        private final Budget.Share turn;

        Transaction(TransactionalProducers.Handle producer, Budget.Share turn) {
            this.producer = producer;
            this.turn = turn;
        }

        @Override
        public Dispatcher dispatcher() {
            return producer.dispatcher();
        }

        @Override
        public CompletableFuture<Void> end(boolean commit) {
            CompletableFuture<Void> ended = dispatcher()
                    .run(commit ? Producer::commitTransaction : Producer::abortTransaction)
                    .whenComplete((done, failure) -> {
                        if (failure != null
                                || !producer.isWorthKeeping()
                                || !idle.offer(new Idle(producer, Stopwatch.createStarted()))) {
                            producer.close();
                        }
                        turn.shrinkTo(0);
                    });
            // Nothing is committed either way, so a broker that is down need not delay the caller a second time.
            return commit ? cluster.unlessDown(ended) : ended.copy().completeOnTimeout(null, 1, TimeUnit.SECONDS);
        }
    }
}
