package dev.sluice.produce.send;

import dev.sluice.internals.ProducerTopics;
import dev.sluice.memory.Budget;
import java.util.function.Supplier;
import org.apache.kafka.clients.producer.Producer;
import org.jspecify.annotations.Nullable;

/**
 * A Kafka producer, and how many batches it may hold. Each takes {@code batch.size} of its buffer however little is in
 * it, so without this count a few stalled partitions would fill the buffer for every topic.
 */
final class BoundedProducer {
    private final Supplier<Producer<byte[], byte[]>> opener;
    private final int batchSize;
    private final int window;
    private final Budget batches;
    private volatile @Nullable Producer<byte[], byte[]> producer;

    /** The producer is opened at its first use, which no two threads make at once. */
    BoundedProducer(Supplier<Producer<byte[], byte[]>> opener, int batchSize, int requestsInFlight, long bufferBytes) {
        this.opener = opener;
        this.batchSize = Math.max(1, batchSize);
        this.batches = new Budget(Math.max(2, bufferBytes / this.batchSize));
        this.window = (int) Math.min(Integer.MAX_VALUE, (requestsInFlight + 1L) * this.batchSize);
    }

    Producer<byte[], byte[]> client() {
        Producer<byte[], byte[]> open = producer;
        if (open == null) {
            open = opener.get();
            producer = open;
        }
        return open;
    }

    int batchSize() {
        return batchSize;
    }

    /** The bytes of one partition that keep it busy: those in flight, and the batch that is being filled. */
    int window() {
        return window;
    }

    Budget batches() {
        return batches;
    }

    /** Keeps the producer from bringing the topic back once it is deleted. */
    void forget(String topic) {
        Producer<byte[], byte[]> open = producer;
        if (open != null) {
            ProducerTopics.forget(open, topic);
        }
    }
}
