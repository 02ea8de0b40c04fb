package dev.sluice.pipelines.topology;

import dev.sluice.cluster.MissingTopics;
import dev.sluice.position.Positions;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.CreateTopicsOptions;
import org.apache.kafka.clients.admin.CreateTopicsResult;
import org.apache.kafka.clients.admin.ForwardingAdmin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.metrics.KafkaMetric;
import org.apache.kafka.streams.processor.internals.DefaultKafkaClientSupplier;

/** Streams' clients: bounded in memory, and keeping each thread's {@link Worker} informed. */
@Singleton
public class StreamThreadClients extends DefaultKafkaClientSupplier {
    private final Positions positions;
    private final PipelineMemory memory;
    private final MissingTopics missing;
    private final Collection<WorkerConsumer> consumers = new CopyOnWriteArrayList<>();

    StreamThreadClients(Positions positions, PipelineMemory memory, MissingTopics missing) {
        this.positions = positions;
        this.memory = memory;
        this.missing = missing;
    }

    @Override
    public Consumer<byte[], byte[]> getConsumer(Map<String, Object> settings) {
        WorkerConsumer consumer = new WorkerConsumer(settings, positions, memory);
        consumers.removeIf(WorkerConsumer::isClosed);
        consumers.add(consumer);
        return consumer;
    }

    @Override
    public Producer<byte[], byte[]> getProducer(Map<String, Object> settings) {
        return new WorkerProducer(settings, memory.inFlightBytes());
    }

    /**
     * Streams would create a missing topic with one copy, and with configs that a policy may forbid. It is told that the topic
     * exists, which it takes for another replica's work.
     */
    @Override
    public Admin getAdmin(Map<String, Object> settings) {
        return new ForwardingAdmin(settings) {
            @Override
            public CreateTopicsResult createTopics(Collection<NewTopic> topics, CreateTopicsOptions options) {
                topics.forEach(topic -> missing.create(topic.name(), topic.numPartitions(), topic.configs()));
                return super.createTopics(topics, new CreateTopicsOptions().validateOnly(true));
            }

            /** For metrics that are pushed to the brokers, which this client cannot forward. */
            @Override
            public void registerMetricForSubscription(KafkaMetric metric) {}

            @Override
            public void unregisterMetricFromSubscription(KafkaMetric metric) {}
        };
    }

    public long threadsThatPolledWithin(Duration time) {
        return consumers.stream()
                .filter(consumer -> !consumer.isClosed() && consumer.hasPolledWithin(time))
                .count();
    }
}
