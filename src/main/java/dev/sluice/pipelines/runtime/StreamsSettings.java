package dev.sluice.pipelines.runtime;

import dev.sluice.cluster.BrokerLimits;
import dev.sluice.cluster.ClientSettings;
import dev.sluice.cluster.KafkaProblems;
import dev.sluice.cluster.TopicConfigs;
import dev.sluice.pipelines.clients.ThreadMemory;
import dev.sluice.pipelines.definition.Pipeline;
import dev.sluice.pipelines.definition.Pipelines;
import dev.sluice.pipelines.definition.StreamsRuntimeConfig;
import dev.sluice.replicas.Replicas;
import io.quarkus.kafka.streams.runtime.KafkaStreamsPropertiesUtil;
import io.quarkus.runtime.LaunchMode;
import jakarta.inject.Singleton;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.errors.LogAndFailProcessingExceptionHandler;
import org.eclipse.microprofile.config.Config;

/** Streams' settings: {@code kafka-streams.*} over {@code kafka.*} over Sluice's defaults, and a few that are fixed. */
@Singleton
record StreamsSettings(
        Admin admin,
        ClientSettings clients,
        BrokerLimits limits,
        Replicas replicas,
        Pipelines pipelines,
        StreamsRuntimeConfig config,
        Config properties) {
    /** Not Kafka's 30 s: a transaction must have time to turn from a broker that hangs to the one that takes over. */
    private static final int REQUEST_TIMEOUT_MILLIS = 10_000;

    private static final int TRANSACTION_TIMEOUT_MILLIS = 45_000;
    private static final int MOST_THREADS = 4;
    /** Each thread has three clients, so among more pipelines than this, each gets one thread. */
    private static final int FEW_PIPELINES = 8;

    private static final String GLOBAL_HANDLER = "processing.exception.handler.global.enabled";

    int threadsOf(Pipeline pipeline) {
        int cores = Math.min(MOST_THREADS, Runtime.getRuntime().availableProcessors());
        return Optional.ofNullable(pipeline.threads())
                .or(() -> properties.getOptionalValue("kafka-streams.num.stream.threads", Integer.class))
                .orElseGet(() -> config.threads().orElse(pipelines.active().size() > FEW_PIPELINES ? 1 : cores));
    }

    int allThreads() {
        return pipelines.active().stream().mapToInt(this::threadsOf).sum();
    }

    /** For any application. Needs no cluster. */
    Map<Object, Object> common(String name, Map<String, Object> defaults) {
        Map<Object, Object> settings = new HashMap<>(defaults);
        settings.put(StreamsConfig.PROCESSING_GUARANTEE_CONFIG, StreamsConfig.EXACTLY_ONCE_V2);
        settings.put(StreamsConfig.NUM_STANDBY_REPLICAS_CONFIG, config.standbyReplicas());
        // Without these, Streams and its assignors warn of global threads at each start.
        settings.put(GLOBAL_HANDLER, true);
        settings.put(StreamsConfig.mainConsumerPrefix(GLOBAL_HANDLER), true);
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
        settings.put(StreamsConfig.CLIENT_ID_CONFIG, "sluice-pipeline-" + name + "-" + replicas.id());
        return settings;
    }

    /** Blocks. */
    StreamsConfig of(Pipeline pipeline, PipelineTopics topics, ThreadMemory memory, Path stateDir) {
        Map<Object, Object> settings = common(pipeline.name(), defaults(topics, memory));
        settings.put(StreamsConfig.APPLICATION_ID_CONFIG, pipeline.generation().group());
        settings.put(StreamsConfig.APPLICATION_SERVER_CONFIG, replicas.streamsEndpoint());
        settings.put(StreamsConfig.NUM_STREAM_THREADS_CONFIG, memory.threads());
        settings.put(StreamsConfig.STATE_DIR_CONFIG, stateDir.toString());
        settings.put(StreamsConfig.mainConsumerPrefix(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG), "earliest");
        // The other protocol has no place for a consumer of one's own.
        settings.put(StreamsConfig.GROUP_PROTOCOL_CONFIG, "classic");
        // Going on after a failure would skip the rest of a batch.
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

    private Map<String, Object> defaults(PipelineTopics topics, ThreadMemory memory) {
        int brokers = KafkaProblems.await(admin.describeCluster().nodes(), "the cluster")
                .size();
        Map<String, Object> settings = new HashMap<>();
        settings.put(ConsumerConfig.HEARTBEAT_INTERVAL_MS_CONFIG, memory.threads() > 1 ? 500 : 1_500);
        limits.fitGroupMember(settings);
        // Only while there is a backlog: otherwise the processors ask for commits.
        settings.put(StreamsConfig.COMMIT_INTERVAL_MS_CONFIG, 5_000);
        settings.put(StreamsConfig.PROBING_REBALANCE_INTERVAL_MS_CONFIG, 60_000);
        settings.put(StreamsConfig.POLL_MS_CONFIG, 50);
        // How soon a source's new partitions are noticed.
        settings.put(StreamsConfig.METADATA_MAX_AGE_CONFIG, 10_000);
        settings.put(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, 5_000);
        // Streams counts a batch of records as one.
        settings.put(StreamsConfig.BUFFERED_RECORDS_PER_PARTITION_CONFIG, 64);
        settings.put(ConsumerConfig.FETCH_MAX_BYTES_CONFIG, memory.fetchBytes(brokers));
        settings.put(
                StreamsConfig.restoreConsumerPrefix(ConsumerConfig.FETCH_MAX_BYTES_CONFIG),
                memory.restoreFetchBytes(brokers));
        // Before Kafka 3.8, this is all the time that a read from tiered storage gets.
        settings.put(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, topics.hasTieredSource() ? 2_000 : 500);
        settings.put(StreamsConfig.restoreConsumerPrefix(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG), 50);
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
