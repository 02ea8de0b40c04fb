package dev.sluice.groups;

import static dev.sluice.groups.Client.committed;
import static dev.sluice.groups.Client.numbers;
import static dev.sluice.testing.Kafka.bytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Iterables;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.ServiceTest;
import io.quarkus.test.junit.QuarkusTest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.CooperativeStickyAssignor;
import org.apache.kafka.clients.consumer.RangeAssignor;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@QuarkusTest
class SharingTest extends ServiceTest {
    private final String group = Kafka.uniqueName("g");

    @Test
    void threePartitionsAreSharedByTwoMembersAndTwoOfFiveStayIdle() {
        String topic = kafka.newTopic(3);
        List<Client> clients =
                Stream.generate(() -> Client.of(api, group, topic)).limit(5).toList();

        clients.subList(0, 2).forEach(Client::poll);
        awaitShares(1, 2);
        clients.subList(2, 5).forEach(Client::poll);
        awaitShares(0, 0, 1, 1, 1);

        clients.forEach(Client::leave);
        awaitShares();
    }

    @Test
    void aTokenCommitsThePartitionThatStayedAndNotTheOneThatMoved() {
        String topic = kafka.newTopic(2);
        Client first = Client.of(api, group, topic);
        first.poll();
        kafka.write(List.of(record(topic, 0, "a"), record(topic, 1, "b")));
        String nothingAcknowledged = first.token();
        await().atMost(Client.PATIENCE)
                .until(() -> first.holding(nothingAcknowledged).poll().size() == 2);

        Client second = Client.of(api, group, topic);
        int moved = second.pollPage().get("records").get(0).get("partition").asInt();

        assertThat(first.poll()).isEmpty();
        assertThat(committed(kafka, group)).isEqualTo(Map.of(1 - moved, 1L));
        first.leave();
        second.leave();
    }

    @ParameterizedTest
    @ValueSource(classes = {RangeAssignor.class, CooperativeStickyAssignor.class})
    void aPlainConsumerSharesTheGroup(Class<?> assignor) {
        String topic = kafka.newTopic(2);
        Client client = Client.of(api, group, topic);
        client.poll();
        List<String> plainValues = new ArrayList<>();
        try (var plain = kafka.newConsumer(Map.of(
                "group.id",
                group,
                "partition.assignment.strategy",
                assignor.getName(),
                "heartbeat.interval.ms",
                200))) {
            plain.subscribe(List.of(topic));
            await().pollInSameThread()
                    .atMost(Client.PATIENCE)
                    .until(() -> plain.poll(Duration.ofMillis(50)).isEmpty()
                            && plain.assignment().size() == 1);
            kafka.write(IntStream.range(0, 20)
                    .mapToObj(i -> record(topic, i % 2, "" + i))
                    .toList());

            List<String> ours = client.take(10);
            await().pollInSameThread().atMost(Client.PATIENCE).until(() -> {
                plain.poll(Duration.ofMillis(50)).forEach(record -> plainValues.add(Kafka.text(record.value())));
                return plainValues.size() == 10;
            });
            assertThat(Iterables.concat(ours, plainValues)).containsExactlyInAnyOrderElementsOf(numbers(0, 20));
            plain.commitSync();
        }
        kafka.write(List.of(record(topic, 0, "x"), record(topic, 1, "y")));

        assertThat(client.take(2)).containsExactlyInAnyOrder("x", "y");
        client.leave();
        assertThat(committed(kafka, group)).isEqualTo(Map.of(0, 11L, 1, 11L));
    }

    @Test
    void aMemberThatJoinsFromLatestSkipsNothingThatTheGroupHasBegun() {
        String topic = kafka.newTopic(2);
        Client first = Client.of(api, group, topic);
        first.poll();
        kafka.write(List.of(record(topic, 0, "a"), record(topic, 1, "b")));

        Client second = Client.of(api, group, topic).with("from", "latest");

        assertThat(Iterables.concat(second.take(1), first.take(1))).containsExactlyInAnyOrder("a", "b");
        first.leave();
        second.leave();
    }

    private void awaitShares(Integer... shares) {
        await().atMost(Client.PATIENCE)
                .untilAsserted(
                        () -> assertThat(api.get("/api/groups/" + group).ok().get("members"))
                                .extracting(member -> member.get("partitions").size())
                                .containsExactlyInAnyOrder(shares));
    }

    private static ProducerRecord<byte[], byte[]> record(String topic, int partition, String value) {
        return new ProducerRecord<>(topic, partition, null, bytes(value));
    }
}
