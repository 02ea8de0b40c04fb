package dev.sluice.read;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.sluice.cluster.ClusterWatch;
import dev.sluice.cluster.KafkaProblems;
import dev.sluice.cluster.TopicDirectory;
import dev.sluice.cluster.TopicInfo;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.Startup;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Runs scans, a few at a time and so that no topic takes all the turns. It waits out the failure of a broker. */
@Startup
@Singleton
class ReaderPool {
    private static final long RETRY_MILLIS = 100;
    /** The JDK keeps a direct buffer of the size of a thread's largest fetch, until the thread ends. */
    private static final long IDLE_THREAD_SECONDS = 2;

    private final TopicDirectory topics;
    private final LogEnds logEnds;
    private final ClusterWatch watch;
    private final IdleReaders idle;
    private final ReadMemory memory;
    private final ReadConfig config;
    private final Counter recordsRead;
    private final ThreadFactory factory = new ThreadFactoryBuilder()
            .setNameFormat("sluice-reader-%d")
            .setDaemon(true)
            .build();
    private final ExecutorService threads = new ThreadPoolExecutor(
            0, Integer.MAX_VALUE, IDLE_THREAD_SECONDS, TimeUnit.SECONDS, new SynchronousQueue<>(), factory);
    private final Turns turns = new Turns(ClusterWatch.FAILOVER_TIME, threads);

    /** Scans that may be held up for long have turns of their own. */
    private enum Lane {
        USUAL,
        LARGE_RECORDS,
        SLOW
    }

    ReaderPool(
            TopicDirectory topics,
            LogEnds logEnds,
            ClusterWatch watch,
            IdleReaders idle,
            ReadMemory memory,
            ReadConfig config,
            MeterRegistry meters) {
        this.topics = topics;
        this.logEnds = logEnds;
        this.watch = watch;
        this.idle = idle;
        this.memory = memory;
        this.config = config;
        this.recordsRead = meters.counter("sluice.reads.records");
    }

    /** Fails with a {@link Problem}. The caller must release the scan's memory. */
    CompletableFuture<Scan> scan(Query query, Scan.Sink sink) {
        return scanBefore(Instant.now().plus(ClusterWatch.FAILOVER_TIME), query, sink);
    }

    private CompletableFuture<Scan> scanBefore(Instant deadline, Query query, Scan.Sink sink) {
        // The lookup comes first, so that reads do not queue up behind a cluster that is down.
        return topics.find(query.topic())
                .thenCompose(topic -> scanInTurn(topic, query, sink))
                .exceptionallyCompose(failure -> {
                    if (!isUnavailable(failure)
                            || watch.outage().isPresent()
                            || Instant.now().isAfter(deadline)) {
                        return CompletableFuture.failedFuture(failure);
                    }
                    return CompletableFuture.runAsync(
                                    sink::clear,
                                    CompletableFuture.delayedExecutor(RETRY_MILLIS, TimeUnit.MILLISECONDS, threads))
                            .thenCompose(rested -> scanBefore(deadline, query, sink));
                });
    }

    private static boolean isUnavailable(Throwable failure) {
        return Throwables.getCausalChain(failure).stream()
                .anyMatch(cause -> cause instanceof Problem problem && problem.code() == ErrorCode.CLUSTER_UNAVAILABLE);
    }

    private CompletableFuture<Scan> scanInTurn(TopicInfo topic, Query query, Scan.Sink sink) {
        ReadMemory.Footprint footprint = memory.footprint(topic);
        Lane lane = query.mayBlock() ? Lane.SLOW : footprint.large() ? Lane.LARGE_RECORDS : Lane.USUAL;
        int half = Math.max(1, config.readers() / 2);
        Executor executor = footprint.large() ? scan -> factory.newThread(scan).start() : threads;
        Supplier<CompletableFuture<Scan>> scan =
                () -> CompletableFuture.supplyAsync(() -> scanNow(footprint, query, sink), executor);
        return turns.take(
                List.of(lane, topic.name()),
                lane == Lane.USUAL ? half : 1,
                () -> turns.take(lane, lane == Lane.USUAL ? config.readers() : half, scan, () -> busy("All readers")),
                () -> busy("The readers of " + KafkaProblems.topic(topic.name())));
    }

    private static Problem busy(String readers) {
        return new Problem(ErrorCode.OVERLOADED, readers + " are busy (sluice.reads.readers)");
    }

    private Scan scanNow(ReadMemory.Footprint footprint, Query query, Scan.Sink sink) {
        // Each read that queued up before an outage would otherwise find it out for itself.
        watch.outage().ifPresent(outage -> {
            throw outage;
        });
        Reader reader = idle.borrow(query.cursor());
        boolean reusable = false;
        try (ScanMemory held = new ScanMemory(memory, query.topic(), footprint, reader)) {
            Scan scan = new Scanner(reader, held, query, topics, logEnds).scan(sink, config.maxScanTime());
            recordsRead.increment((double) scan.scanned());
            reusable = true;
            return scan;
        } catch (RuntimeException failure) {
            Problem problem = KafkaProblems.of(failure, KafkaProblems.topic(query.topic()));
            // A new consumer might start with the broker that hangs, while this one learns of its successor.
            if (!footprint.large() && (failure instanceof Problem || isUnavailable(problem))) {
                reader.losePlace();
                reusable = true;
            }
            throw problem;
        } finally {
            if (reusable) {
                idle.giveBack(reader);
            } else {
                reader.close();
            }
        }
    }

    @PreDestroy
    void close() {
        threads.shutdownNow();
    }
}
