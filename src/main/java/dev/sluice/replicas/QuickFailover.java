package dev.sluice.replicas;

import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerConfig;

/** How soon Kafka notices that a replica, and so each of its group members, has died. */
public final class QuickFailover {
    /** Only the classic protocol lets a client choose its session timeout. Brokers allow 6 s and more by default. */
    public static final Map<String, Object> CONSUMER_SETTINGS = Map.of(
            ConsumerConfig.GROUP_PROTOCOL_CONFIG, "classic",
            ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG, 6_000,
            ConsumerConfig.HEARTBEAT_INTERVAL_MS_CONFIG, 500);

    private QuickFailover() {}

    /** The user's timeouts stand, for brokers that demand longer ones. */
    public static void configure(Map<String, Object> consumerSettings) {
        consumerSettings.remove(ConsumerConfig.GROUP_PROTOCOL_CONFIG);
        CONSUMER_SETTINGS.forEach(consumerSettings::putIfAbsent);
    }
}
