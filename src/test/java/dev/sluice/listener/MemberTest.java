package dev.sluice.listener;

import static dev.sluice.listener.Pushes.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.reflect.Reflection;
import dev.sluice.position.DirectPositions;
import dev.sluice.testing.Brokers;
import dev.sluice.testing.Kafka;
import io.smallrye.mutiny.Uni;
import io.smallrye.reactive.messaging.kafka.KafkaConsumer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

/** Drives a member by hand, since in the service a timer decides what is committed between two polls. */
class MemberTest {
    @Test
    void anIdleMemberCommitsNoOldOffsetForANewTopic() {
        String group = Kafka.uniqueName("group");
        Map<String, Object> settings = Map.of("group.id", group, "enable.auto.commit", false);
        try (Kafka kafka = new Kafka(Brokers.sharedAddress());
                Consumer<byte[], byte[]> client = kafka.newConsumer(settings)) {
            String topic = kafka.newTopic(1);
            TopicPartition partition = new TopicPartition(topic, 0);
            List<TopicPartition> assignment = List.of(partition);
            Pushes.writeNumbers(kafka, topic, 1, 0, 5);
            kafka.trim(topic, 0, 5);
            Member member = new Member(connectorOf(client, settings), Duration.ZERO, new DirectPositions(kafka));
            client.assign(assignment);
            member.partitionsAssigned(assignment);
            client.position(partition);
            member.guard().review();
            member.guard().check(ConsumerRecords.empty());
            member.commit();
            patiently().until(() -> Pushes.committed(kafka, group, topic) == 5);

            kafka.recreate(topic);
            Pushes.writeNumbers(kafka, topic, 1, 0, 8);
            member.guard().doubt();
            ConsumerRecords<byte[], byte[]> undelivered = patiently()
                    .pollInSameThread()
                    .until(() -> member.guard().check(client.poll(Duration.ofMillis(50))), polled -> !polled.isEmpty());
            member.polled(partition, undelivered.records(partition));
            member.partitionsRevoked(assignment);

            assertThat(Pushes.committed(kafka, group, topic)).isZero();
        }
    }

    /** The test's thread is the polling thread. */
    @SuppressWarnings("unchecked")
    private static KafkaConsumer<?, ?> connectorOf(Consumer<?, ?> client, Map<String, Object> settings) {
        return Reflection.newProxy(KafkaConsumer.class, (proxy, method, arguments) -> switch (method.getName()) {
            case "configuration" -> settings;
            case "unwrap" -> client;
            case "runOnPollingThread" -> {
                ((java.util.function.Consumer<Consumer<?, ?>>) arguments[0]).accept(client);
                yield Uni.createFrom().voidItem();
            }
            default -> throw new UnsupportedOperationException(method.getName());
        });
    }
}
