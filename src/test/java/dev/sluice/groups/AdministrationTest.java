package dev.sluice.groups;

import static dev.sluice.groups.Client.committed;
import static dev.sluice.groups.Client.numbers;
import static dev.sluice.testing.Kafka.bytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.Reply;
import dev.sluice.testing.ServiceTest;
import io.quarkus.test.junit.QuarkusTest;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@QuarkusTest
class AdministrationTest extends ServiceTest {
    private final String group = Kafka.uniqueName("g");
    private final String path = "/api/groups/" + group;

    @Test
    void describesMembersOffsetsAndLag() {
        String topic = timedTopic();
        Client client = Client.of(api, group, topic).with("limit", 4);
        client.poll();
        client.poll();

        JsonNode view = api.get(path).ok();

        assertThat(view.get("state").asText()).isEqualTo("stable");
        assertThat(view.get("lag").asLong()).isEqualTo(6);
        assertThat(view.at("/members/0/partitions")).hasSize(2);
        assertThat(view.get("partitions")).hasToString("""
                [{"topic":"%1$s","partition":0,"committed":4,"end":10,"lag":6,"member":%2$s},\
                {"topic":"%1$s","partition":1,"committed":null,"end":0,"lag":0,"member":%2$s}]""".formatted(topic, view.at("/members/0/id")));
        assertThat(api.get("/api/groups").ok().get("groups"))
                .contains(view)
                .noneMatch(listed -> listed.get("name").asText().startsWith("sluice-internal"));
        client.leave();
    }

    @Test
    void lagCountsNeitherMarkersNorAbortedNorOpenRecords() {
        String topic = kafka.newTopic(1);
        try (var producer = kafka.newProducer(Map.of("transactional.id", group))) {
            producer.initTransactions();
            transact(producer, topic, numbers(0, 3), producer::commitTransaction);
            transact(producer, topic, List.of("aborted"), producer::abortTransaction);
            transact(producer, topic, List.of("open"), () -> {});
            await().atMost(Client.PATIENCE).until(() -> kafka.endOffsets(topic).containsValue(7L));

            reset(Map.of("to", "earliest", "topics", List.of(topic))).ok();
            awaitLag(3);
            reset(Map.of("to", 3)).ok();
            awaitLag(0);
            reset(Map.of("to", 0)).ok();
            Client client = Client.of(api, group, topic);
            assertThat(client.take(3)).isEqualTo(numbers(0, 3));
            assertThat(client.poll()).isEmpty();
            client.leave();
            assertThat(committed(kafka, group)).as("past the markers").isEqualTo(Map.of(0, 6L));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "earliest,0",
        "LATEST,10",
        "7,7",
        "2026-01-01T00:00:02.5Z,3",
        "2026-01-01T01:00:04+01:00,4",
        "2100-01-01T00:00:00Z,10",
        "1969-12-31T23:59:59.999Z,0"
    })
    void resetsTo(String to, long offset) {
        String topic = timedTopic();

        JsonNode view = reset(Map.of("to", to, "topics", List.of(topic), "partitions", List.of(0)))
                .ok();

        assertThat(committed(kafka, group)).isEqualTo(Map.of(0, offset));
        assertThat(view.get("lag").asLong()).isEqualTo(10 - offset);
    }

    @Test
    void aGroupIsChangedOnlyWithoutMembers() {
        Client client = Client.of(api, group, timedTopic());
        client.take(10);
        reset(Map.of("to", "earliest")).expectProblem(409, "group-not-empty", group);
        api.delete(path).expectProblem(409, "group-not-empty", group);
        client.leave();

        reset(Map.of("to", "earliest")).ok();
        assertThat(client.take(10)).isEqualTo(numbers(0, 10));
        client.leave();

        api.delete(path).expect(204);
        assertThat(committed(kafka, group)).isEmpty();
        api.get(path).expectProblem(404, "group-not-found", group);
        api.delete(path).expectProblem(404, "group-not-found", group);
    }

    @Test
    void aWrongResetChangesNothing() {
        List<String> topics = List.of(timedTopic());

        reset(Map.of("to", "earliest")).expectProblem(404, "group-not-found");
        reset(Map.of("to", "yesterday", "topics", topics)).expectProblem(400, "invalid-request", "yesterday");
        reset(Map.of("to", 1_798_903_000_000L, "topics", topics))
                .expectProblem(400, "invalid-request", "ISO 8601", "-15m");
        reset(Map.of("to", -1, "topics", topics)).expectProblem(400, "invalid-request", "-1");
        reset(Map.of("to", 5, "topics", topics)).expectProblem(400, "invalid-request", "past the end", "partition 1");
        reset(Map.of("to", 0, "topics", topics, "partitions", List.of(2))).expectProblem(404, "partition-not-found");
        reset(Map.of("to", 0, "topics", List.of("no-such-topic"))).expectProblem(404, "topic-not-found");
        assertThat(committed(kafka, group)).isEmpty();
    }

    @Test
    void theListenersGroupCannotBeJoined() {
        api.post("/api/groups/sluice-listener/poll", Map.of("topics", List.of(kafka.newTopic(1))))
                .expectProblem(403, "forbidden", "listener");
    }

    @ParameterizedTest
    @ValueSource(strings = {"sluice", "sluice-internal-replicas"})
    void ownGroupsCannotBeChanged(String own) {
        Map<String, Object> topics = Map.of("topics", List.of("any"));

        api.post("/api/groups/" + own + "/poll", topics).expectProblem(403, "forbidden", "internal");
        api.post("/api/groups/%20" + own + "/poll", topics).expectProblem(400, "invalid-request", "group name");
        api.send("PUT", "/api/groups/" + own + "/offsets", Map.of("to", 0)).expectProblem(403, "forbidden", "internal");
        api.delete("/api/groups/" + own).expectProblem(403, "forbidden", "internal");
    }

    /** A call that runs out of time for counting gives the difference of the offsets. */
    private void awaitLag(long lag) {
        await().atMost(Client.PATIENCE)
                .untilAsserted(
                        () -> assertThat(api.get(path).ok().get("lag").asLong()).isEqualTo(lag));
    }

    private Reply reset(Map<String, Object> body) {
        return api.send("PUT", path + "/offsets", body);
    }

    /** Ten records, a second apart, in the first of two partitions. */
    private String timedTopic() {
        String topic = kafka.newTopic(2);
        long start = Instant.parse("2026-01-01T00:00:00Z").toEpochMilli();
        kafka.write(IntStream.range(0, 10)
                .mapToObj(i -> new ProducerRecord<byte[], byte[]>(topic, 0, start + 1000L * i, null, bytes("" + i)))
                .toList());
        return topic;
    }

    private static void transact(
            KafkaProducer<byte[], byte[]> producer, String topic, List<String> values, Runnable end) {
        producer.beginTransaction();
        values.forEach(value -> producer.send(new ProducerRecord<>(topic, bytes(value))));
        producer.flush();
        end.run();
    }
}
