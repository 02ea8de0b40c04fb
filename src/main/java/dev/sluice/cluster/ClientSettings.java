package dev.sluice.cluster;

import io.smallrye.common.annotation.Identifier;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** The settings of the Kafka clients that Sluice makes itself: {@code kafka.*}, over defaults that lose nothing. */
@Singleton
public class ClientSettings {
    /** How long a call waits for the cluster before the caller gets a 503. */
    public static final Duration CALL_TIMEOUT = Duration.ofSeconds(5);

    private final Map<String, Object> connection;

    ClientSettings(@Identifier("default-kafka-broker") Map<String, Object> connection) {
        this.connection = connection;
    }

    public String bootstrapServers() {
        return String.valueOf(connection.getOrDefault(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG, "localhost:9092"));
    }

    /** Connection and security, for any kind of client. The map is the caller's to change. */
    public Map<String, Object> common(String purpose) {
        Map<String, Object> settings = new HashMap<>();
        settings.put(CommonClientConfigs.DEFAULT_API_TIMEOUT_MS_CONFIG, (int) CALL_TIMEOUT.toMillis());
        settings.put(CommonClientConfigs.ENABLE_METRICS_PUSH_CONFIG, false);
        // Many short-lived clients share a purpose, and JMX wants each name once.
        settings.put(CommonClientConfigs.METRIC_REPORTER_CLASSES_CONFIG, "");
        settings.putAll(connection);
        settings.remove(CommonClientConfigs.GROUP_ID_CONFIG);
        settings.put(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG, bootstrapServers());
        settings.put(CommonClientConfigs.CLIENT_ID_CONFIG, "sluice-" + purpose + "-" + Uuid.randomUuid());
        return settings;
    }

    /** A consumer of bytes that sees committed records, creates no topic and commits nothing by itself. */
    public Map<String, Object> consumer(String purpose) {
        Map<String, Object> settings = common(purpose);
        settings.put(ConsumerConfig.KEY_DESERIALIZER_CLASS_CONFIG, ByteArrayDeserializer.class);
        settings.put(ConsumerConfig.VALUE_DESERIALIZER_CLASS_CONFIG, ByteArrayDeserializer.class);
        settings.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, IsolationLevel.READ_COMMITTED.toString());
        settings.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
        settings.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, false);
        settings.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
        return settings;
    }
}
