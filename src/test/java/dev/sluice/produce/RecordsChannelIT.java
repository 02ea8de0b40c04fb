package dev.sluice.produce;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.testing.Brokers;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.PackagedService;
import java.time.Duration;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Test;

/** Settings of the {@code records} channel that need a start of their own. */
class RecordsChannelIT {
    @Test
    void aSettingWithoutEffectStopsTheStart() {
        String log = PackagedService.refusal(Map.of(
                "kafka.bootstrap.servers", Brokers.sharedAddress(),
                "quarkus.messaging.outgoing.records.topic", "orders",
                "MP_MESSAGING_OUTGOING_RECORDS_MAX_INFLIGHT_MESSAGES", "10",
                "KAFKA_TRANSACTIONAL_ID", "mine"));

        assertThat(log)
                .contains("messaging.outgoing.records.topic: use the request's path")
                .contains("MP_MESSAGING_OUTGOING_RECORDS_MAX_INFLIGHT_MESSAGES: use sluice.writes.memory")
                .contains("KAFKA_TRANSACTIONAL_ID: use ?atomic=true");
    }

    @Test
    void variablesWorkAndAtomicWritesKeepWhatATransactionNeeds() {
        String app = Kafka.uniqueName("app");
        try (Kafka kafka = new Kafka(Brokers.sharedAddress())) {
            String topic = kafka.newTopic(4);
            try (PackagedService service = PackagedService.start(Map.of(
                    "kafka.bootstrap.servers", kafka.address(),
                    "sluice.application-id", app,
                    "sluice.listener.topics", topic,
                    "KAFKA_PARTITIONER_IGNORE_KEYS", "true",
                    "KAFKA_REQUEST_TIMEOUT_MS", "9000",
                    "MP_MESSAGING_CONNECTOR_SMALLRYE_KAFKA_GROUP_ID", app + "-theirs",
                    "MP_MESSAGING_OUTGOING_RECORDS_ENABLE_IDEMPOTENCE", "false",
                    "MP_MESSAGING_OUTGOING_RECORDS_RETRIES", "0",
                    "MP_MESSAGING_OUTGOING_RECORDS_MAX_IN_FLIGHT_REQUESTS_PER_CONNECTION", "6"))) {
                service.api()
                        .post(
                                "/api/topics/" + topic + "/records?key=same&atomic=true",
                                "text/plain",
                                ("x".repeat(20_000) + "\n").repeat(4))
                        .ok();

                await().untilAsserted(() -> assertThat(kafka.read(topic))
                        .map(ConsumerRecord::partition)
                        .containsExactlyInAnyOrder(0, 1, 2, 3));
                assertThat(service.log()).contains("KAFKA_REQUEST_TIMEOUT_MS does not apply to writes over HTTP");
                await().atMost(Duration.ofSeconds(60))
                        .untilAsserted(() -> assertThat(
                                        kafka.admin().listGroups().all().get())
                                .map(group -> group.groupId())
                                .contains(app + "-listener")
                                .doesNotContain(app + "-theirs"));
            }
        }
    }
}
