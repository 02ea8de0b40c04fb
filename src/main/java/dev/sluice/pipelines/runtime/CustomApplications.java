package dev.sluice.pipelines.runtime;

import static java.util.Objects.requireNonNull;

import dev.sluice.cluster.DeploymentConfig;
import dev.sluice.cluster.MissingTopics;
import dev.sluice.pipelines.clients.StreamsClients;
import dev.sluice.pipelines.definition.Pipeline;
import dev.sluice.pipelines.store.StoreMemory;
import dev.sluice.problem.Problem;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.kafka.streams.runtime.KafkaStreamsPropertiesUtil;
import io.quarkus.kafka.streams.runtime.KafkaStreamsRuntimeConfig;
import io.quarkus.kafka.streams.runtime.KafkaStreamsTopologyManager;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.quarkus.runtime.configuration.ConfigurationException;
import jakarta.enterprise.inject.Instance;
import jakarta.inject.Singleton;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.CloseOptions.GroupMembershipOperation;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.streams.KafkaClientSupplier;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler;
import org.apache.kafka.streams.processor.StateRestoreListener;
import org.apache.kafka.streams.state.RocksDBConfigSetter;
import org.rocksdb.Options;

/** Makes the application of a developer's topology from the settings and beans that the Quarkus guide describes. */
@Singleton
record CustomApplications(
        KafkaStreamsRuntimeConfig quarkus,
        StreamsSettings settings,
        DeploymentConfig deployment,
        TopicListing listing,
        MissingTopics missing,
        StoreMemory storeMemory,
        MeterRegistry meters,
        Instance<KafkaClientSupplier> clients,
        Instance<KafkaStreams.StateListener> stateListener,
        Instance<StateRestoreListener> restoreListener,
        Instance<StreamsUncaughtExceptionHandler> failureHandler) {
    private static final String STORE_MEMORY = "sluice.store.memory";
    /** But for the one that has a default. */
    private static final Pattern SECURITY_SETTING = Pattern.compile("(security|sasl|ssl)\\.(?!endpoint).*");

    String applicationId() {
        return quarkus.applicationId();
    }

    /** Needs no cluster. */
    StreamsApplication create(Topology topology) {
        KafkaStreams streams =
                new KafkaStreams(topology, config(), ifThere(clients).orElseGet(() -> new LeavingClients(missing)));
        StreamsApplication application = new StreamsApplication(
                Pipeline.CUSTOM,
                streams,
                new ThreadReplacement(Pipeline.CUSTOM, settings.config().maxFailures(), () -> {}, meters),
                meters,
                ifThere(stateListener).orElse((now, before) -> {}));
        ifThere(restoreListener).ifPresent(streams::setGlobalStateRestoreListener);
        ifThere(failureHandler).ifPresent(streams::setUncaughtExceptionHandler);
        return application;
    }

    /** Refuses settings that would give the topology another cluster than the one whose lag and topics Sluice reads. */
    private void requireCommonConnection() {
        String brokers = quarkus.bootstrapServers().stream()
                .map(address -> address.getHostString() + ":" + address.getPort())
                .collect(Collectors.joining(","));
        if (!List.of(
                                KafkaStreamsRuntimeConfig.DEFAULT_KAFKA_BROKER,
                                settings.clients().bootstrapServers())
                        .contains(brokers)
                || KafkaStreamsPropertiesUtil.quarkusKafkaStreamsProperties().stringPropertyNames().stream()
                        .anyMatch(name -> SECURITY_SETTING.matcher(name).matches())) {
            throw new ConfigurationException("Pipelines connect with kafka.bootstrap.servers and the other kafka.*"
                    + " settings. Remove quarkus.kafka-streams.bootstrap-servers, .security.*, .sasl.* and .ssl.*");
        }
    }

    private StreamsConfig config() {
        requireCommonConnection();
        Map<Object, Object> all = settings.common(
                Pipeline.CUSTOM,
                Map.of(
                        StreamsConfig.STATE_DIR_CONFIG,
                        deployment.stateDir().resolve(Pipeline.CUSTOM).toString(),
                        StreamsConfig.ROCKSDB_CONFIG_SETTER_CLASS_CONFIG,
                        BoundedStores.class,
                        STORE_MEMORY,
                        storeMemory));
        all.put(StreamsConfig.APPLICATION_ID_CONFIG, applicationId());
        quarkus.applicationServer().ifPresent(server -> all.put(StreamsConfig.APPLICATION_SERVER_CONFIG, server));
        quarkus.schemaRegistryUrl().ifPresent(url -> all.put(quarkus.schemaRegistryKey(), url));
        return new StreamsConfig(all);
    }

    /** Tells which of the topics that it must wait for are missing: those that are set, or else its sources. Blocks. */
    Supplier<Set<String>> missingTopicsOf(Topology topology) {
        Set<String> names = new HashSet<>(quarkus.topics().orElse(List.of()));
        Set<Pattern> patterns = new HashSet<>();
        quarkus.topicPatterns().orElse(List.of()).forEach(pattern -> patterns.add(Pattern.compile(pattern)));
        if (names.isEmpty() && patterns.isEmpty()) {
            KafkaStreamsTopologyManager.extractSources(topology, names, patterns);
        }
        return () -> {
            Set<String> existing = existingTopics();
            Set<String> absent = new TreeSet<>(names);
            absent.removeAll(existing);
            patterns.stream()
                    .filter(pattern -> existing.stream().noneMatch(pattern.asMatchPredicate()))
                    .forEach(pattern -> absent.add(pattern.pattern()));
            return quarkus.topicsTimeout().isZero() ? Set.of() : absent;
        };
    }

    private Set<String> existingTopics() {
        try {
            return listing.now().keySet();
        } catch (Problem unavailable) {
            return Set.of();
        }
    }

    private static <T> Optional<T> ifThere(Instance<T> bean) {
        return bean.isUnsatisfied() ? Optional.empty() : Optional.of(bean.get());
    }

    /** Streams keeps a failed thread in the group, so its successor would stand idle until that session ends. */
    private static final class LeavingClients extends StreamsClients {
        LeavingClients(MissingTopics missing) {
            super(missing);
        }

        @Override
        public Consumer<byte[], byte[]> getConsumer(Map<String, Object> settings) {
            return new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer()) {
                @Override
                public void close(CloseOptions options) {
                    super.close(options.withGroupMembershipOperation(GroupMembershipOperation.LEAVE_GROUP));
                }
            };
        }
    }

    /** Has Streams' own stores share the memory of all stores. Streams makes it by name. */
    @RegisterForReflection
    public static final class BoundedStores implements RocksDBConfigSetter {
        @Override
        public void setConfig(String store, Options options, Map<String, Object> settings) {
            ((StoreMemory) requireNonNull(settings.get(STORE_MEMORY))).bound(options);
        }

        @Override
        public void close(String store, Options options) {}
    }
}
