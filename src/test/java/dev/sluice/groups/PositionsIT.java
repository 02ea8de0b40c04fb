package dev.sluice.groups;

import static dev.sluice.groups.Client.committed;
import static dev.sluice.groups.Client.numbers;
import static dev.sluice.groups.Client.values;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.util.concurrent.Futures;
import dev.sluice.testing.Api;
import dev.sluice.testing.Brokers;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.PackagedService;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What happens to a group's place while its client is busy or away. Members expire soon here. */
class PositionsIT {
    private static Kafka kafka;
    private static PackagedService service;
    private static Api api;

    private final String group = Kafka.uniqueName("g");
    private final String path = "/api/groups/" + group;
    private final String topic = kafka.newTopic(1);
    private final Client client = Client.of(api, group, topic);

    @BeforeAll
    static void start() {
        kafka = new Kafka(Brokers.sharedAddress());
        service = PackagedService.start(Map.of(
                "kafka.bootstrap.servers", kafka.address(),
                "sluice.application-id", Kafka.uniqueName("app"),
                "sluice.groups.idle-timeout", "2s"));
        api = service.api();
    }

    @AfterAll
    static void stop() {
        service.close();
        kafka.close();
    }

    @ParameterizedTest
    @CsvSource({"8, 5000, false", "8, 0, false", "5, 0, false", "3, 0, false", "8, 0, true"})
    void aTopicThatIsCreatedAgainIsReadFromItsStart(int records, int wait, boolean memberIsGone) {
        kafka.writeValues(topic, numbers(0, 5));
        assertThat(client.poll()).hasSize(5);
        if (memberIsGone) {
            awaitExpiry();
        }
        kafka.recreate(topic);
        kafka.writeValues(topic, numbers(100, 100 + records));

        Client again = client.with("wait", wait);
        assertThat(again.poll()).isEqualTo(numbers(100, 100 + records));
        assertThat(api.get(path).ok().get("lag").asInt()).isEqualTo(records);
        again.leave();
        assertThat(committed(kafka, group)).isEqualTo(Map.of(0, (long) records));
    }

    @Test
    void anOldTopicsCommitHidesNoLagAndNoRecords() {
        kafka.writeValues(topic, numbers(0, 5));
        client.poll();
        kafka.recreate(topic);
        kafka.writeValues(topic, numbers(100, 108));
        client.leave();

        assertThat(api.get(path).json().path("lag").asInt()).isEqualTo(8);
        assertThat(Client.of(api, group, topic).poll()).isEqualTo(numbers(100, 108));
    }

    @ParameterizedTest
    @ValueSource(ints = {7, 10})
    void whatWasDeletedUnreadIsCountedUntilItsReplyIsAcknowledged(int logStart) {
        kafka.writeValues(topic, numbers(0, 3));
        client.poll();
        client.leave();
        kafka.writeValues(topic, numbers(3, 10));
        kafka.trim(topic, 0, logStart);

        JsonNode lost = client.send().ok();
        JsonNode page = client.pollPage();

        assertThat(List.of(lost, page)).allSatisfy(reply -> {
            assertThat(values(reply)).isEqualTo(numbers(logStart, 10));
            assertThat(reply.path("missed").asInt()).isEqualTo(logStart - 3);
        });
        assertThat(client.pollPage().has("missed")).isFalse();
        assertThat(service.log()).contains((logStart - 3) + " offsets of partition " + topic + "-0 were deleted");
    }

    @Test
    void aNewGroupHasMissedNothing() {
        kafka.writeValues(topic, numbers(0, 5));
        kafka.trim(topic, 0, 5);

        assertThat(client.pollPage().properties()).extracting(Map.Entry::getKey).containsExactly("records", "token");
    }

    @Test
    void aLateTokenAcknowledgesItsPageInAPollAndInALeave() {
        kafka.writeValues(topic, numbers(0, 10));
        Client slow = client.with("limit", 3);
        slow.poll();
        awaitExpiry();

        JsonNode page = slow.pollPage();
        assertThat(values(page)).isEqualTo(numbers(3, 6));
        assertThat(page.has("acknowledged")).isFalse();
        awaitExpiry();

        slow.leave();
        assertThat(committed(kafka, group)).isEqualTo(Map.of(0, 6L));
    }

    @Test
    void aLateTokenAcknowledgesPartitionsThatWentToAnIdleMember() {
        String wide = kafka.newTopic(2);
        kafka.write(List.of(
                new ProducerRecord<>(wide, 0, null, Kafka.bytes("a")),
                new ProducerRecord<>(wide, 1, null, Kafka.bytes("b"))));
        Client slow = Client.of(api, group, wide);
        assertThat(slow.poll()).hasSize(2);
        awaitExpiry();
        Client other = Client.of(api, group, wide);
        other.poll();

        slow.leave();

        assertThat(committed(kafka, group)).isEqualTo(Map.of(0, 1L, 1, 1L));
    }

    @Test
    void aLateTokenDoesNotUndoAResetEvenToWhereItsPageBegan() {
        kafka.writeValues(topic, numbers(0, 5));
        reset("earliest");
        client.poll();
        client.leave();
        reset("earliest");

        client.leave();
        JsonNode page = client.pollPage();

        assertThat(values(page)).isEqualTo(numbers(0, 5));
        assertThat(page.path("acknowledged").asText()).isEqualTo("false");
    }

    @Test
    void aLateTokenMovesNothingThatOthersHaveMoved() {
        kafka.writeValues(topic, numbers(0, 10));
        Client slow = client.with("limit", 4);
        slow.poll();
        awaitExpiry();
        Client other = client.with("limit", 6);
        other.poll();
        other.leave();

        assertThat(slow.poll()).isEqualTo(numbers(6, 10));
        assertThat(committed(kafka, group)).isEqualTo(Map.of(0, 6L));
    }

    @Test
    void anEmptyPagesTokenRemembersWhereTheGroupStood() {
        kafka.writeValues(topic, numbers(0, 5));
        Client idle = client.with("from", "latest");
        assertThat(idle.poll()).isEmpty();
        awaitExpiry();
        Futures.getUnchecked(kafka.admin().deleteConsumerGroups(List.of(group)).all());
        kafka.writeValues(topic, List.of("new"));

        assertThat(idle.poll()).containsExactly("new");
    }

    @Test
    void aResetTakesADurationBeforeNow() {
        long now = System.currentTimeMillis();
        kafka.write(List.of(
                new ProducerRecord<>(topic, 0, now - 3_600_000, null, Kafka.bytes("old")),
                new ProducerRecord<>(topic, 0, now, null, Kafka.bytes("recent"))));
        reset("-15m");

        assertThat(client.poll()).containsExactly("recent");
    }

    private void reset(String to) {
        api.send("PUT", path + "/offsets", Map.of("to", to, "topics", List.of(topic)))
                .ok();
    }

    private void awaitExpiry() {
        await().atMost(Client.PATIENCE)
                .until(() -> api.get(path).json().path("members").isEmpty());
    }
}
