package dev.sluice.produce.send;

import dev.sluice.cluster.EssentialThreads;
import dev.sluice.cluster.OwnChannels;
import dev.sluice.cluster.TopicDeletion;
import io.smallrye.reactive.messaging.kafka.KafkaClientService;
import jakarta.annotation.PreDestroy;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.Uuid;

/**
 * The {@code records} channel's producer, and the others that are made from its configuration. When more partitions are
 * busy than it has batches for, the rest overflow to a producer with small batches.
 */
@Singleton
public class Producers {
    private static final int OVERFLOW_BATCH_SIZE = 2 * ProducerMemory.SMALLEST_BATCH;

    private final Map<String, ?> settings;
    private final ProducerConfig config;
    private final Deadlines deadlines;
    private final EssentialThreads essential;
    private final Queue<Runnable> atClose = new ConcurrentLinkedQueue<>();
    private final Dispatcher shared;

    Producers(KafkaClientService clients, ProducerMemory memory, Deadlines deadlines, EssentialThreads essential) {
        io.smallrye.reactive.messaging.kafka.KafkaProducer<byte[], byte[]> channel =
                clients.getProducer(OwnChannels.RECORDS);
        this.settings = channel.configuration();
        this.config = new ProducerConfig(new HashMap<>(settings));
        this.deadlines = deadlines;
        this.essential = essential;
        // The channel's own thread is reached through Mutiny, whose context propagation costs more than a small batch.
        BoundedProducer first = bounded(
                () -> watched(channel.unwrap(), config.getString(ProducerConfig.CLIENT_ID_CONFIG)),
                batchSize(),
                memory.channel());
        int smallBatchSize = Math.min(batchSize(), OVERFLOW_BATCH_SIZE);
        BoundedProducer overflow = bounded(() -> openOverflow(smallBatchSize), smallBatchSize, memory.overflow());
        this.shared = new Dispatcher(List.of(first, overflow), false, deadlines, essential);
    }

    public int maxRequestBytes() {
        return config.getInt(ProducerConfig.MAX_REQUEST_SIZE_CONFIG);
    }

    public Dispatcher shared() {
        return shared;
    }

    int batchSize() {
        return config.getInt(ProducerConfig.BATCH_SIZE_CONFIG);
    }

    /** The channel's settings, with Kafka's defaults. */
    ProducerConfig config() {
        return config;
    }

    /** Its network thread is not watched: a transaction that fails for want of it has the producer replaced. */
    Dispatcher openTransactional(int batchSize, long bufferBytes, Map<String, Object> overrides) {
        // One topic has it to itself, and would otherwise get half.
        BoundedProducer producer = bounded(() -> open(newClientId(), batchSize, overrides), batchSize, 2 * bufferBytes);
        return new Dispatcher(List.of(producer), true, deadlines, essential);
    }

    private BoundedProducer bounded(Supplier<Producer<byte[], byte[]>> opener, int batchSize, long bufferBytes) {
        return new BoundedProducer(
                opener,
                batchSize,
                config.getInt(ProducerConfig.MAX_IN_FLIGHT_REQUESTS_PER_CONNECTION),
                Math.min(bufferBytes, config.getLong(ProducerConfig.BUFFER_MEMORY_CONFIG)));
    }

    private Producer<byte[], byte[]> openOverflow(int batchSize) {
        String clientId = newClientId();
        Producer<byte[], byte[]> producer = watched(open(clientId, batchSize, Map.of()), clientId);
        atClose.add(() -> producer.close(Duration.ZERO));
        return producer;
    }

    private Producer<byte[], byte[]> watched(Producer<byte[], byte[]> producer, String clientId) {
        atClose.add(essential.watchClient(clientId));
        return producer;
    }

    private String newClientId() {
        return config.getString(ProducerConfig.CLIENT_ID_CONFIG) + "-" + Uuid.randomUuid();
    }

    private Producer<byte[], byte[]> open(String clientId, int batchSize, Map<String, Object> overrides) {
        Map<String, Object> own = new HashMap<>(settings);
        own.put(ProducerConfig.BATCH_SIZE_CONFIG, batchSize);
        own.put(ProducerConfig.CLIENT_ID_CONFIG, clientId);
        own.putAll(overrides);
        return new KafkaProducer<>(own);
    }

    void forget(@Observes TopicDeletion deletion) {
        shared.forget(deletion.topic());
    }

    /** The channel closes its own producer. */
    @PreDestroy
    void close() {
        shared.stop();
        atClose.forEach(Runnable::run);
    }
}
