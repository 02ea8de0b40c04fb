package dev.sluice.pipelines.clients;

import dev.sluice.cluster.MissingTopics;
import java.util.Collection;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.CreateTopicsOptions;
import org.apache.kafka.clients.admin.CreateTopicsResult;
import org.apache.kafka.clients.admin.ForwardingAdmin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.metrics.KafkaMetric;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.streams.KafkaClientSupplier;

/** Kafka's plain clients for any Streams application, but for how its internal topics are created. */
public class StreamsClients implements KafkaClientSupplier {
    private final MissingTopics missing;

    public StreamsClients(MissingTopics missing) {
        this.missing = missing;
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

    @Override
    public Producer<byte[], byte[]> getProducer(Map<String, Object> settings) {
        return new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
    }

    @Override
    public Consumer<byte[], byte[]> getConsumer(Map<String, Object> settings) {
        return getGlobalConsumer(settings);
    }

    @Override
    public Consumer<byte[], byte[]> getRestoreConsumer(Map<String, Object> settings) {
        return getGlobalConsumer(settings);
    }

    @Override
    public Consumer<byte[], byte[]> getGlobalConsumer(Map<String, Object> settings) {
        return new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    }
}
