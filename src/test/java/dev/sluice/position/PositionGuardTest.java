package dev.sluice.position;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.sluice.testing.Brokers;
import dev.sluice.testing.Kafka;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.RetriableException;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A consumer that holds a leader epoch above its partition's takes all metadata for stale, and fetches no more. */
class PositionGuardTest implements PositionGuard.Owner {
    private static final Optional<Integer> DELETED_TOPICS_EPOCH = Optional.of(7);

    private final Kafka kafka = new Kafka(Brokers.sharedAddress());
    private final KafkaConsumer<byte[], byte[]> consumer = kafka.newConsumer(Map.of());
    private final TopicPartition partition = new TopicPartition(kafka.newTopic(1), 0);
    private final List<String> values = new ArrayList<>();

    @AfterEach
    void close() {
        consumer.close();
        kafka.close();
    }

    @Test
    void recordsThatAreWithheldAreFetchedAgainWithoutTheOldEpoch() {
        Uuid deleted = Uuid.randomUuid();
        AtomicBoolean unavailable = new AtomicBoolean(true);
        Positions positions = new DirectPositions(kafka) {
            @Override
            CompletableFuture<Optional<Uuid>> recentId(String topic) {
                return CompletableFuture.completedFuture(Optional.of(deleted));
            }

            @Override
            Map<String, Uuid> currentIds(Set<String> names) {
                return unavailable.get() ? new HashMap<>() : super.currentIds(names);
            }
        };
        PositionGuard guard = positions.guard("test", "test", consumer, this);
        kafka.writeValues(partition.topic(), List.of("a", "b"));
        consumer.assign(List.of(partition));
        guard.follow(partition, new Position(deleted, 1, DELETED_TOPICS_EPOCH));

        patiently().until(() -> {
            ConsumerRecords<byte[], byte[]> polled = consumer.poll(Duration.ofMillis(50));
            assertThat(guard.check(polled)).isEmpty();
            return !polled.isEmpty();
        });
        unavailable.set(false);

        patiently().untilAsserted(() -> assertThat(poll(guard)).containsExactly("a", "b"));
    }

    @Test
    @Tag("long")
    void aStuckConsumerFailsAndOneThatIsOnlyBehindDoesNot() {
        Positions positions = new DirectPositions(kafka);
        Position start = new Position(Uuid.ZERO_UUID, 0, Optional.empty());
        kafka.writeValues(partition.topic(), List.of("a"));
        try (KafkaConsumer<byte[], byte[]> behind = kafka.newConsumer(Map.of())) {
            behind.assign(List.of(partition));
            PositionGuard ofBehind = positions.guard("test", "test", behind, this);
            ofBehind.follow(partition, start);
            consumer.assign(List.of(partition));
            consumer.position(partition);
            consumer.seek(partition, new OffsetAndMetadata(0, DELETED_TOPICS_EPOCH, ""));
            PositionGuard guard = positions.guard("test", "test", consumer, this);
            guard.follow(partition, start);

            assertThatThrownBy(() -> patiently().until(() -> {
                        ofBehind.check(ConsumerRecords.empty());
                        return !poll(guard).isEmpty();
                    }))
                    .isInstanceOf(RetriableException.class)
                    .hasMessageContaining(partition.toString());
            await().pollInSameThread()
                    .during(Duration.ofSeconds(12))
                    .atMost(Duration.ofMinutes(1))
                    .until(() -> ofBehind.check(ConsumerRecords.empty()).isEmpty());
        }
    }

    private List<String> poll(PositionGuard guard) {
        guard.check(consumer.poll(Duration.ofMillis(50))).forEach(record -> values.add(Kafka.text(record.value())));
        return values;
    }

    private static ConditionFactory patiently() {
        return await().pollInSameThread().atMost(Duration.ofSeconds(90));
    }

    @Override
    public void rewound(TopicPartition rewound, Position position) {}

    @Override
    public void missed(TopicPartition trimmed, long offsets) {}
}
