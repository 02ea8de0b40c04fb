package dev.sluice.listener;

import static dev.sluice.listener.Pushes.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Futures;
import dev.sluice.testing.Brokers;
import dev.sluice.testing.Endpoint;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.PackagedService;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What happens to the listener's topics while it is stopped. */
class PushPositionsIT {
    @Test
    void deletedRecordsAreCountedAndAnotherTopicsOffsetIsNotTrusted() {
        String app = Kafka.uniqueName("app");
        String group = app + "-listener";
        try (Kafka kafka = new Kafka(Brokers.sharedAddress());
                Endpoint endpoint = new Endpoint().up()) {
            String trimmed = kafka.newTopic(1);
            String emptied = kafka.newTopic(1);
            String recreated = kafka.newTopic(1);
            List<String> topics = List.of(trimmed, emptied, recreated);
            Map<String, String> settings =
                    Pushes.settings(kafka, app, "topics", String.join(",", topics), "target", endpoint.url());
            topics.forEach(topic -> Pushes.writeNumbers(kafka, topic, 1, 0, 5));
            try (PackagedService first = PackagedService.start(settings)) {
                topics.forEach(topic -> patiently().until(() -> Pushes.committed(kafka, group, topic) == 5));
                first.stop();
            }

            Pushes.writeNumbers(kafka, trimmed, 1, 5, 20);
            kafka.trim(trimmed, 0, 17);
            Pushes.writeNumbers(kafka, emptied, 1, 5, 105);
            kafka.trim(emptied, 0, 105);
            Map<TopicPartition, OffsetAndMetadata> old = Futures.getUnchecked(
                    kafka.admin().listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata());
            kafka.recreate(recreated);
            Pushes.writeNumbers(kafka, recreated, 1, 5, 13);
            // Kafka drops a deleted topic's offsets, but a commit that was under way brings them back.
            Futures.getUnchecked(
                    kafka.admin().alterConsumerGroupOffsets(group, old).all());

            try (PackagedService second = PackagedService.start(settings)) {
                patiently().until(() -> Pushes.committed(kafka, group, recreated) == 8);
                assertThat(values(endpoint, recreated))
                        .isEqualTo(IntStream.range(0, 13).boxed().toList());
                patiently().until(() -> Pushes.committed(kafka, group, trimmed) == 20);
                assertThat(values(endpoint, trimmed)).containsExactly(0, 1, 2, 3, 4, 17, 18, 19);
                patiently()
                        .untilAsserted(() -> assertThat(Pushes.health(second.api())
                                        .at("/data/missed")
                                        .asInt())
                                .isEqualTo(112));
                assertThat(second.api().metric("sluice_consumer_missed_total{consumer=\"listener\""))
                        .isEqualTo(112);
                assertThat(second.log()).contains("12 offsets of partition " + trimmed + "-0 were deleted");
            }
        }
    }

    /** The epoch leaves the consumer as a broker's race does when a topic is created again: without a leader, for good. */
    @Tag("long")
    @ParameterizedTest
    @ValueSource(strings = {"topics", "pattern"})
    void aConsumerThatHoldsADeletedTopicsEpochIsRepaired(String subscription) {
        String app = Kafka.uniqueName("app");
        String group = app + "-listener";
        try (Kafka kafka = new Kafka(Brokers.sharedAddress());
                Endpoint endpoint = new Endpoint().up()) {
            String topic = kafka.newTopic(2);
            Pushes.writeNumbers(kafka, topic, 2, 0, 10);
            Futures.getUnchecked(kafka.admin()
                    .alterConsumerGroupOffsets(
                            group, Map.of(new TopicPartition(topic, 0), new OffsetAndMetadata(0, Optional.of(7), "")))
                    .all());

            try (PackagedService service =
                    PackagedService.start(Pushes.settings(kafka, app, subscription, topic, "target", endpoint.url()))) {
                patiently().until(() -> Pushes.committed(kafka, group, topic) == 10);
                Pushes.assertNumbers(endpoint.records(topic), 2, 10);
                assertThat(service.api().metric("sluice_consumer_stalls_total{consumer=\"listener\""))
                        .isEqualTo(1);
            }
        }
    }

    private static List<Integer> values(Endpoint endpoint, String topic) {
        return endpoint.records(topic).stream()
                .map(record -> record.get("value").asInt())
                .toList();
    }
}
