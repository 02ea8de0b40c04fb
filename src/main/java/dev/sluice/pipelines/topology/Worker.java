package dev.sluice.pipelines.topology;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.Queue;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/** What the Processor API does not tell about a stream thread: its clients, and its commits. Only that thread calls. */
final class Worker {
    private static final ThreadLocal<Worker> CURRENT = new ThreadLocal<>();
    private static final long BACKLOG_RECORDS = 20_000;

    private final Consumer<byte[], byte[]> consumer;
    private final SourcePartitions sources;
    private final Queue<Runnable> afterCommit = new ArrayDeque<>();

    private @Nullable WorkerProducer producer;

    Worker(Consumer<byte[], byte[]> consumer, SourcePartitions sources) {
        this.sources = sources;
        this.consumer = consumer;
    }

    static Worker current() {
        return requireNonNull(CURRENT.get(), "Streams must run with StreamThreadClients");
    }

    void adoptThread() {
        CURRENT.set(this);
    }

    void afterNextCommit(Runnable action) {
        afterCommit.add(action);
    }

    void began(WorkerProducer transacting) {
        producer = transacting;
    }

    /** False leaves the record to Streams. */
    boolean trySend(ProducerRecord<byte[], byte[]> record) {
        return producer != null && producer.trySend(record);
    }

    void committed() {
        while (!afterCommit.isEmpty()) {
            afterCommit.remove().run();
        }
    }

    boolean hasBacklog() {
        return consumer.assignment().stream()
                        .mapToLong(partition -> consumer.currentLag(partition).orElse(0))
                        .sum()
                > BACKLOG_RECORDS;
    }

    SourcePartitions sources() {
        return sources;
    }
}
