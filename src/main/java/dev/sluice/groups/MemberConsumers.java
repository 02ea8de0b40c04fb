package dev.sluice.groups;

import dev.sluice.cluster.BrokerLimits;
import dev.sluice.cluster.ClientSettings;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.CooperativeStickyAssignor;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.RangeAssignor;
import org.apache.kafka.clients.consumer.RoundRobinAssignor;
import org.apache.kafka.clients.consumer.StickyAssignor;

/** Makes the Kafka consumer that holds a member's seat in its group. */
@Singleton
class MemberConsumers {
    /** Kafka picks the first that all members have: an even, sticky one among Sluice's own, else the other clients'. */
    private static final List<Class<?>> ASSIGNORS = List.of(
            StickyAssignor.class, RangeAssignor.class, RoundRobinAssignor.class, CooperativeStickyAssignor.class);

    private final ClientSettings clients;
    private final BrokerLimits limits;

    MemberConsumers(ClientSettings clients, BrokerLimits limits) {
        this.clients = clients;
        this.limits = limits;
    }

    /** A consumer that takes the name of one that is still in the group replaces it, and Kafka fences that one. */
    KafkaConsumer<byte[], byte[]> create(String group, String memberName) {
        Map<String, Object> settings = clients.consumer("member");
        limits.fitGroupMember(settings);
        settings.put(ConsumerConfig.GROUP_ID_CONFIG, group);
        settings.put(ConsumerConfig.GROUP_INSTANCE_ID_CONFIG, memberName);
        settings.put(ConsumerConfig.CLIENT_ID_CONFIG, memberName);
        settings.put(ConsumerConfig.PARTITION_ASSIGNMENT_STRATEGY_CONFIG, ASSIGNORS);
        settings.put(ConsumerConfig.MAX_POLL_INTERVAL_MS_CONFIG, 60_000);
        settings.putIfAbsent(ConsumerConfig.METADATA_MAX_AGE_CONFIG, 5_000);
        return new KafkaConsumer<>(settings);
    }
}
