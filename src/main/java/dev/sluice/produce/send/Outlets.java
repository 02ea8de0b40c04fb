package dev.sluice.produce.send;

import dev.sluice.cluster.TopicDeletion;
import dev.sluice.cluster.TopicInfo;
import io.smallrye.reactive.messaging.kafka.KafkaClientService;
import jakarta.annotation.PreDestroy;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.Uuid;

/** The {@code records} channel's shared producer, and the few others that are made from its configuration. */
@Singleton
public class Outlets {
    /** Batch sizes for topics that take less than the channel's. Few, since each has a producer. */
    private static final List<Integer> SMALL_BATCH_SIZES = List.of(32_768, 4_096, 512, 0);

    private final Map<String, ?> settings;
    private final ProducerConfig config;
    private final Executor workers;
    private final int sharedBatchSize;
    private final Outlet shared;
    private final Map<Integer, Outlet> small = new ConcurrentHashMap<>();

    Outlets(KafkaClientService clients, ExecutorService workers) {
        io.smallrye.reactive.messaging.kafka.KafkaProducer<byte[], byte[]> channel =
                clients.getProducer(BatchChannel.RECORDS);
        this.settings = channel.configuration();
        this.config = new ProducerConfig(new HashMap<>(settings));
        this.workers = workers;
        this.sharedBatchSize = config.getInt(ProducerConfig.BATCH_SIZE_CONFIG);
        // The channel's own thread is reached through Mutiny, whose context propagation costs more than a small batch.
        this.shared = new Outlet(channel.unwrap(), workers);
    }

    public int maxRequestBytes() {
        return config.getInt(ProducerConfig.MAX_REQUEST_SIZE_CONFIG);
    }

    public Outlet of(TopicInfo topic) {
        int batchSize = batchSizeFor(topic);
        return batchSize == sharedBatchSize ? shared : small.computeIfAbsent(batchSize, size -> open(size, Map.of()));
    }

    /** The client splits a batch that a topic refuses only down to {@code batch.size}, and so would retry for ever. */
    int batchSizeFor(TopicInfo topic) {
        // Compression makes a batch's size an estimate.
        int safe = topic.maxMessageBytes() / 2;
        return sharedBatchSize <= safe
                ? sharedBatchSize
                : SMALL_BATCH_SIZES.stream()
                        .filter(size -> size <= safe)
                        .findFirst()
                        .orElseThrow();
    }

    Outlet open(int batchSize, Map<String, Object> overrides) {
        Map<String, Object> own = new HashMap<>(settings);
        own.put(ProducerConfig.BATCH_SIZE_CONFIG, batchSize);
        own.put(ProducerConfig.CLIENT_ID_CONFIG, "sluice-write-" + Uuid.randomUuid());
        own.putAll(overrides);
        return new Outlet(new KafkaProducer<>(own), workers);
    }

    void forget(@Observes TopicDeletion deletion) {
        shared.forget(deletion.topic());
        small.values().forEach(outlet -> outlet.forget(deletion.topic()));
    }

    @PreDestroy
    void close() {
        shared.stopSending();
        small.values().forEach(Outlet::close);
    }
}
