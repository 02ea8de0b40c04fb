package dev.sluice.pipelines.runtime;

import dev.sluice.cluster.BrokerLimits;
import dev.sluice.cluster.ClientSettings;
import dev.sluice.cluster.DeploymentConfig;
import dev.sluice.cluster.TopicConfigs;
import dev.sluice.pipelines.definition.StreamsRuntimeConfig;
import dev.sluice.pipelines.topology.PipelineMemory;
import dev.sluice.pipelines.topology.PipelineTopics;
import dev.sluice.replicas.Replicas;
import io.quarkus.kafka.streams.runtime.KafkaStreamsPropertiesUtil;
import io.quarkus.runtime.LaunchMode;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.errors.LogAndFailProcessingExceptionHandler;

/** Streams' settings: {@code kafka-streams.*} over {@code kafka.*} over Sluice's defaults, and a few that are fixed. */
@Singleton
class StreamsSettings {
    /** Not Kafka's 30 s: a transaction must have time to turn from a broker that hangs to the one that takes over. */
    private static final int REQUEST_TIMEOUT_MILLIS = 10_000;

    private static final int TRANSACTION_TIMEOUT_MILLIS = 45_000;
    private static final String GLOBAL_HANDLER = "processing.exception.handler.global.enabled";

    private final ClientSettings clients;
    private final BrokerLimits limits;
    private final DeploymentConfig deployment;
    private final Replicas replicas;
    private final PipelineTopics topics;
    private final StreamsRuntimeConfig config;
    private final PipelineMemory memory;

    StreamsSettings(
            ClientSettings clients,
            BrokerLimits limits,
            DeploymentConfig deployment,
            Replicas replicas,
            PipelineTopics topics,
            StreamsRuntimeConfig config,
            PipelineMemory memory) {
        this.memory = memory;
        this.config = config;
        this.clients = clients;
        this.limits = limits;
        this.deployment = deployment;
        this.replicas = replicas;
        this.topics = topics;
    }

    /** @param stateId keeps local state from being used with any other cluster's changelogs */
    StreamsConfig of(String clientIdPrefix, Uuid stateId, int brokers) {
        Map<Object, Object> settings = new HashMap<>(defaults(brokers));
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
        // Streams would wait for ever for a send whose transaction has long timed out.
        settings.putIfAbsent(
                ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG,
                Stream.of(
                                ProducerConfig.TRANSACTION_TIMEOUT_CONFIG,
                                ProducerConfig.REQUEST_TIMEOUT_MS_CONFIG,
                                ProducerConfig.LINGER_MS_CONFIG)
                        .map(name -> settings.getOrDefault(StreamsConfig.producerPrefix(name), settings.get(name)))
                        .mapToInt(millis ->
                                Integer.parseInt(String.valueOf(millis).strip()))
                        .sum());
        return new StreamsConfig(settings);
    }

    private Map<String, Object> defaults(int brokers) {
        Map<String, Object> settings = new HashMap<>();
        limits.fitGroupMember(settings);
        settings.put(StreamsConfig.PROCESSING_GUARANTEE_CONFIG, StreamsConfig.EXACTLY_ONCE_V2);
        settings.put(StreamsConfig.NUM_STREAM_THREADS_CONFIG, memory.threads());
        settings.put(StreamsConfig.NUM_STANDBY_REPLICAS_CONFIG, config.standbyReplicas());
        // Only while there is a backlog: otherwise the processors ask for commits.
        settings.put(StreamsConfig.COMMIT_INTERVAL_MS_CONFIG, 5_000);
        settings.put(StreamsConfig.PROBING_REBALANCE_INTERVAL_MS_CONFIG, 60_000);
        settings.put(StreamsConfig.POLL_MS_CONFIG, 50);
        // There is no global thread, but without these Streams and its assignors warn of it at each start.
        settings.put(GLOBAL_HANDLER, true);
        settings.put(StreamsConfig.mainConsumerPrefix(GLOBAL_HANDLER), true);
        // How soon a source's new partitions are noticed.
        settings.put(StreamsConfig.METADATA_MAX_AGE_CONFIG, 10_000);
        settings.put(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, 5_000);
        // Streams counts a bundle of source records as one.
        settings.put(StreamsConfig.BUFFERED_RECORDS_PER_PARTITION_CONFIG, 64);
        settings.put(ConsumerConfig.FETCH_MAX_BYTES_CONFIG, memory.fetchBytes(brokers));
        settings.put(
                StreamsConfig.restoreConsumerPrefix(ConsumerConfig.FETCH_MAX_BYTES_CONFIG),
                memory.restoreFetchBytes(brokers));
        // A consumer has one fetch to a broker at a time, so a fetch that waits on idle partitions holds up busy ones.
        // But before Kafka 3.8, this is also all the time that a read from tiered storage gets.
        settings.put(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, topics.hasTieredSource() ? 2_000 : 50);
        settings.put(CommonClientConfigs.REQUEST_TIMEOUT_MS_CONFIG, REQUEST_TIMEOUT_MILLIS);
        settings.put(ConsumerConfig.RECEIVE_BUFFER_CONFIG, -1);
        settings.put(ProducerConfig.SEND_BUFFER_CONFIG, -1);
        // A transaction that times out wipes its stores, and on a starved machine the next one would too.
        settings.put(
                ProducerConfig.TRANSACTION_TIMEOUT_CONFIG, limits.transactionTimeoutMillis(TRANSACTION_TIMEOUT_MILLIS));
        settings.put(ProducerConfig.LINGER_MS_CONFIG, 20);
        settings.put(ProducerConfig.MAX_REQUEST_SIZE_CONFIG, TopicConfigs.LARGEST_RECORD);

        settings.put(
                ProducerConfig.BATCH_SIZE_CONFIG,
                Math.min(memory.batchBytes(topics.partitionsWritten()), topics.largestBatch() / 2));
        return settings;
    }
}
