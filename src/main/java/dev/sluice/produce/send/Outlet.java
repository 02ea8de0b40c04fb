package dev.sluice.produce.send;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.sluice.cluster.TopicInfo;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.errors.TimeoutException;

/** A Kafka producer, and the one thread that hands it batches, in order. */
public final class Outlet {
    private static final long STALL_MEMORY_NANOS = Duration.ofSeconds(1).toNanos();
    private static final long STALL_NANOS = Duration.ofMillis(100).toNanos();

    private final Producer<byte[], byte[]> producer;
    private final ExecutorService sendingThread = Executors.newSingleThreadExecutor(new ThreadFactoryBuilder()
            .setNameFormat("sluice-sending")
            .setDaemon(true)
            .build());
    private final ProducerTopics topics;
    /** The sending thread's own. */
    private final Map<String, Stall> stalls = new HashMap<>();

    private record Stall(Exception failure, long atNanos) {}

    Outlet(Producer<byte[], byte[]> producer, Executor workers) {
        this.producer = producer;

        this.topics = new ProducerTopics(producer, workers);
    }

    /** Completes when the producer knows the topic, so that sending will not make other topics wait. */
    public CompletableFuture<Void> ready(TopicInfo topic) {
        return topics.learn(topic);
    }

    void send(List<Batch> batches) {
        try {
            sendingThread.execute(() -> batches.forEach(this::sendNow));
        } catch (RejectedExecutionException stopped) {
            batches.forEach(batch -> batch.refuse(closed()));
        }
    }

    static Problem closed() {
        return new Problem(ErrorCode.SHUTTING_DOWN, "The producer is closed");
    }

    /** A topic that has just made this thread wait in vain is not given the chance again for a while. */
    private void sendNow(Batch batch) {
        long start = System.nanoTime();
        if (!stalls.isEmpty()) {
            stalls.values().removeIf(stall -> start - stall.atNanos() > STALL_MEMORY_NANOS);
        }
        Stall stall = stalls.get(batch.topic());
        if (stall != null) {
            batch.refuse(stall.failure());
            return;
        }
        batch.sendTo(producer);
        if (batch.latestFailure() instanceof TimeoutException failure && System.nanoTime() - start > STALL_NANOS) {
            stalls.put(batch.topic(), new Stall(failure, System.nanoTime()));
        }
    }

    /** Runs behind the batches that were sent before. */
    CompletableFuture<Void> run(java.util.function.Consumer<Producer<byte[], byte[]>> action) {
        return CompletableFuture.runAsync(() -> action.accept(producer), sendingThread);
    }

    void forget(String topic) {
        topics.forget(topic);
    }

    void stopSending() {
        sendingThread.shutdown();
    }

    /** For a producer of Sluice's own; the channel closes its own. */
    void close() {
        sendingThread.execute(() -> producer.close(Duration.ZERO));
        stopSending();
    }
}
