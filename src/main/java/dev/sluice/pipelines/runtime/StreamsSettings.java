package dev.sluice.pipelines.runtime;

import dev.sluice.cluster.BrokerLimits;
import dev.sluice.cluster.ClientSettings;
import dev.sluice.cluster.DeploymentConfig;
import dev.sluice.cluster.TopicConfigs;
import dev.sluice.pipelines.topology.PipelineTopics;
import dev.sluice.replicas.Replicas;
import io.quarkus.kafka.streams.runtime.KafkaStreamsPropertiesUtil;
import io.quarkus.runtime.LaunchMode;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.errors.LogAndFailProcessingExceptionHandler;

/** Streams' settings: {@code kafka-streams.*} over {@code kafka.*} over Sluice's defaults, and a few that are fixed. */
@Singleton
class StreamsSettings {
    private static final int BATCH_BYTES = 256 << 10;
    private static final int MOST_THREADS = 4;

    private final ClientSettings clients;
    private final BrokerLimits limits;
    private final DeploymentConfig deployment;
    private final Replicas replicas;
    private final PipelineTopics topics;
    private final StreamsRuntimeConfig config;

    StreamsSettings(
            ClientSettings clients,
            BrokerLimits limits,
            DeploymentConfig deployment,
            Replicas replicas,
            PipelineTopics topics,
            StreamsRuntimeConfig config) {
        this.config = config;
        this.clients = clients;
        this.limits = limits;
        this.deployment = deployment;
        this.replicas = replicas;
        this.topics = topics;
    }

    /** @param stateId keeps local state from being used with any other cluster's changelogs */
    StreamsConfig of(String clientIdPrefix, Uuid stateId) {
        Map<Object, Object> settings = new HashMap<>(defaults());
        Map<String, Object> connection = clients.common("pipelines");
        // Streams waits out an outage, where an HTTP call gives up.
        connection.remove(CommonClientConfigs.DEFAULT_API_TIMEOUT_MS_CONFIG);
        connection
                .keySet()
                .removeAll(List.of(
                        ProducerConfig.PARTITIONER_CLASS_CONFIG,
                        ProducerConfig.INTERCEPTOR_CLASSES_CONFIG,
                        ProducerConfig.ACKS_CONFIG));
        settings.putAll(connection);
        settings.putAll(KafkaStreamsPropertiesUtil.buildKafkaStreamsProperties(LaunchMode.current()));
        settings.put(StreamsConfig.APPLICATION_ID_CONFIG, deployment.applicationId());
        settings.put(StreamsConfig.APPLICATION_SERVER_CONFIG, replicas.streamsEndpoint());
        settings.put(StreamsConfig.CLIENT_ID_CONFIG, clientIdPrefix + replicas.id());
        settings.put(
                StreamsConfig.STATE_DIR_CONFIG,
                deployment.stateDir().resolve("streams-" + stateId).toString());
        settings.put(StreamsConfig.mainConsumerPrefix(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG), "earliest");
        // Going on after a failure would skip the rest of a bundle.
        settings.put(
                StreamsConfig.PROCESSING_EXCEPTION_HANDLER_CLASS_CONFIG, LogAndFailProcessingExceptionHandler.class);
        return new StreamsConfig(settings);
    }

    private Map<String, Object> defaults() {
        Map<String, Object> settings = new HashMap<>();
        limits.fitGroupMember(settings);
        settings.put(StreamsConfig.PROCESSING_GUARANTEE_CONFIG, StreamsConfig.EXACTLY_ONCE_V2);
        settings.put(
                StreamsConfig.NUM_STREAM_THREADS_CONFIG,
                config.threads()
                        .orElse(Math.min(MOST_THREADS, Runtime.getRuntime().availableProcessors())));
        settings.put(StreamsConfig.NUM_STANDBY_REPLICAS_CONFIG, config.standbyReplicas());
        // Only while there is a backlog: otherwise the processors ask for commits.
        settings.put(StreamsConfig.COMMIT_INTERVAL_MS_CONFIG, 5_000);
        settings.put(StreamsConfig.PROBING_REBALANCE_INTERVAL_MS_CONFIG, 60_000);
        settings.put(StreamsConfig.POLL_MS_CONFIG, 50);
        // How soon a source's new partitions are noticed.
        settings.put(StreamsConfig.METADATA_MAX_AGE_CONFIG, 10_000);
        settings.put(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, 5_000);
        // Streams counts a bundle of source records as one.
        settings.put(StreamsConfig.BUFFERED_RECORDS_PER_PARTITION_CONFIG, 64);
        settings.put(ConsumerConfig.FETCH_MAX_BYTES_CONFIG, 8 << 20);
        // A consumer has one fetch to a broker at a time, so a fetch that waits on idle partitions holds up busy ones.
        settings.put(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 50);
        settings.put(ConsumerConfig.RECEIVE_BUFFER_CONFIG, -1);
        settings.put(ProducerConfig.SEND_BUFFER_CONFIG, -1);
        // A transaction that times out wipes its stores, and on a starved machine the next one would too.
        settings.put(ProducerConfig.TRANSACTION_TIMEOUT_CONFIG, limits.transactionTimeoutMillis(45_000));
        settings.put(ProducerConfig.LINGER_MS_CONFIG, 20);
        settings.put(ProducerConfig.MAX_REQUEST_SIZE_CONFIG, TopicConfigs.LARGEST_RECORD);
        // The producer splits a batch that is too large by this size, and would do so for ever.
        settings.put(
                ProducerConfig.BATCH_SIZE_CONFIG,
                Math.min(BATCH_BYTES, topics.outputLimits().getMin() / 2));
        return settings;
    }
}
