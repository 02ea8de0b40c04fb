package dev.sluice.read;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.sluice.cluster.ClientSettings;
import dev.sluice.cluster.KafkaProblems;
import dev.sluice.cluster.TopicDirectory;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.Startup;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** Reads pages on a few threads, each time with the reader that stands nearest. */
@Startup
@Singleton
class ReaderPool {
    private final ClientSettings clients;
    private final TopicDirectory topics;
    private final ReadConfig config;
    private final ExecutorService threads;
    private final Counter recordsRead;
    /** The least recently used comes first. */
    private final Deque<Reader> idle = new ArrayDeque<>();

    private int open;

    ReaderPool(ClientSettings clients, TopicDirectory topics, ReadConfig config, MeterRegistry meters) {
        this.clients = clients;
        this.topics = topics;
        this.config = config;
        this.recordsRead = meters.counter("sluice.reads.records");
        this.threads = Executors.newFixedThreadPool(
                config.readers(),
                new ThreadFactoryBuilder()
                        .setNameFormat("sluice-reader-%d")
                        .setDaemon(true)
                        .build());
    }

    /**  Fails with a {@link Problem}. */
    CompletableFuture<Scan> scan(Query query, Scan.Sink sink) {
        // The lookup comes first, so that reads do not queue up behind a cluster that is down.
        return topics.find(query.topic()).thenCompose(found -> {
            Instant deadline = Instant.now().plus(ClientSettings.PATIENCE);
            return CompletableFuture.supplyAsync(() -> scanBefore(deadline, query, sink), threads);
        });
    }

    private Scan scanBefore(Instant deadline, Query query, Scan.Sink sink) {
        if (Instant.now().isAfter(deadline)) {
            throw new Problem(
                    ErrorCode.OVERLOADED, "All " + config.readers() + " readers are busy (sluice.reads.readers)");
        }
        Reader reader = borrow(query.cursor());
        try {
            Scan scan = new Scanner(reader, query, topics).scan(sink, config.maxScanTime());
            recordsRead.increment((double) scan.scanned());
            giveBack(reader);
            return scan;
        } catch (Problem refusal) {
            giveBack(reader);
            throw refusal;
        } catch (RuntimeException failure) {
            discard(reader);
            throw KafkaProblems.of(failure, KafkaProblems.topic(query.topic()));
        }
    }

    private synchronized Reader borrow(@Nullable Cursor cursor) {
        Reader reader = idle.stream()
                .filter(candidate -> cursor != null && candidate.standsAt(cursor))
                .findFirst()
                .or(() -> idle.stream().filter(Reader::holdsNothing).findFirst())
                .orElse(open < config.readers() ? null : idle.peekFirst());
        if (reader == null) {
            reader = new Reader(clients);
            open++;
        }
        idle.remove(reader);
        return reader;
    }

    private synchronized void giveBack(Reader reader) {
        idle.addLast(reader);
    }

    private synchronized void discard(Reader reader) {
        open--;
        reader.close();
    }

    @PreDestroy
    synchronized void close() {
        threads.shutdownNow();
        idle.forEach(Reader::close);
    }
}
