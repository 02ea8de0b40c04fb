package dev.sluice.groups;

import static dev.sluice.groups.Client.committed;
import static dev.sluice.groups.Client.numbers;
import static dev.sluice.groups.Client.values;
import static dev.sluice.testing.Kafka.bytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.util.concurrent.Futures;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.Reply;
import dev.sluice.testing.ServiceTest;
import io.quarkus.test.junit.QuarkusTest;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.junit.jupiter.api.Test;

@QuarkusTest
class PollTest extends ServiceTest {
    private final String group = Kafka.uniqueName("g");

    @Test
    void theFirstPollOfANewGroupHasTheRecord() {
        String topic = kafka.newTopic(3);
        kafka.write(List.of(new ProducerRecord<>(topic, 2, 1_700_000_000_000L, bytes("k"), bytes("{\"a\":1.10}"))));
        Client client = Client.of(api, group, topic);

        assertThat(client.pollPage().get("records"))
                .hasToString(
                        "[{\"topic\":\"" + topic
                                + "\",\"partition\":2,\"offset\":0,\"timestamp\":1700000000000,\"key\":\"k\",\"value\":{\"a\":1.10},\"headers\":[]}]");
        client.leave();
    }

    @Test
    void onlyATokenCommitsAndOnlyWhatItsReplyHeld() {
        Client client = Client.of(api, group, topicOf(10)).with("limit", 3);

        assertThat(client.poll()).isEqualTo(numbers(0, 3));
        assertThat(committed(kafka, group)).isEmpty();
        assertThat(client.poll()).isEqualTo(numbers(3, 6));
        assertThat(committed(kafka, group)).isEqualTo(Map.of(0, 3L));
        client.leave();
        assertThat(committed(kafka, group)).isEqualTo(Map.of(0, 6L));
    }

    @Test
    void aLostReplyIsDeliveredAgain() {
        Client client = Client.of(api, group, topicOf(10)).with("limit", 3);
        client.poll();

        JsonNode lost = client.with("limit", 2).send().ok();
        assertThat(values(lost)).isEqualTo(numbers(3, 5));
        assertThat(client.poll()).isEqualTo(numbers(3, 6));
        assertThat(client.holding(lost.get("token").asText()).poll())
                .as("a late token")
                .isEqualTo(numbers(5, 8));
        client.leave();
    }

    @Test
    void aStaleTokenMovesNothingBackwards() {
        Client client = Client.of(api, group, topicOf(10)).with("limit", 2);
        client.poll();
        String stale = client.token();
        client.poll();
        client.poll();

        assertThat(values(client.holding(stale).send().ok())).isEqualTo(numbers(4, 6));
        client.leave();
        assertThat(committed(kafka, group)).isEqualTo(Map.of(0, 4L));
    }

    @Test
    void aTokenWhoseMemberIsGoneGoesOnFromTheCommittedOffsets() {
        Client client = Client.of(api, group, topicOf(10)).with("limit", 2);
        client.poll();
        String old = client.token();
        client.poll();
        client.leave();
        client.leave();

        Client back = new Client(api, group, Map.of("limit", 2)).holding(old);
        assertThat(values(back.send().ok())).isEqualTo(numbers(4, 6));
        assertThat(back.poll()).as("after a lost reply").isEqualTo(numbers(4, 6));
        assertThat(api.get("/api/groups/" + group).ok().get("members")).hasSize(1);
        back.leave();
    }

    @Test
    void latestIsFixedAtTheFirstPoll() {
        String topic = topicOf(5);
        Client client = Client.of(api, group, topic).with("from", "latest");
        assertThat(client.poll()).isEmpty();
        client.leave();
        kafka.writeValues(topic, List.of("while away"));

        assertThat(client.poll()).containsExactly("while away");
        client.leave();
    }

    @Test
    void aWaitingPollReturnsWithTheNextRecord() {
        String topic = kafka.newTopic(1);
        Client client = Client.of(api, group, topic);
        client.poll();

        Client patient = client.with("wait", 60_000);
        CompletableFuture<List<String>> waiting = CompletableFuture.supplyAsync(patient::poll);
        kafka.writeValues(topic, List.of("news"));

        assertThat(waiting).succeedsWithin(Duration.ofSeconds(50)).isEqualTo(List.of("news"));
        patient.leave();
    }

    @Test
    void aFirstPollThatIsGivenUpLeavesNoMember() throws IOException {
        String body = "{\"topics\":[\"" + kafka.newTopic(1) + "\"],\"wait\":60000}";
        try (Socket socket = new Socket(api.base().getHost(), api.base().getPort())) {
            socket.getOutputStream()
                    .write(bytes("POST /api/groups/" + group + "/poll HTTP/1.1\r\nHost: localhost\r\n"
                            + "Content-Type: application/json\r\nContent-Length: " + body.length() + "\r\n\r\n"
                            + body));
            await().atMost(Client.PATIENCE)
                    .until(() -> api.get("/api/groups/" + group)
                                    .json()
                                    .path("members")
                                    .size()
                            == 1);
        }

        await().atMost(Client.PATIENCE)
                .until(() ->
                        api.get("/api/groups/" + group).json().path("members").isEmpty());
    }

    @Test
    void aPollThatDoesNotWaitSeesWhatWasJustWritten() {
        String topic = kafka.newTopic(2);
        Client client = Client.of(api, group, topic);
        for (String value : numbers(0, 20)) {
            kafka.writeValues(topic, List.of(value));
            assertThat(client.poll()).containsExactly(value);
        }
        client.leave();
    }

    @Test
    void aPatternReadsANewTopicFromItsStart() {
        String stem = Kafka.uniqueName("p");
        kafka.writeValues(kafka.newTopic(stem + "-a", 1, Map.of()), List.of("old"));
        kafka.writeValues(kafka.newTopic("not-" + stem + "-a", 1, Map.of()), List.of("unmatched"));
        Client client = new Client(api, group, Map.of("pattern", stem + "-.*", "from", "latest", "wait", 200));
        assertThat(client.poll()).isEmpty();

        kafka.writeValues(kafka.newTopic(stem + "-b", 1, Map.of()), List.of("first", "second"));

        assertThat(client.take(2)).containsExactly("first", "second");
        client.leave();
    }

    @Test
    void aPatternOutlivesItsTopics() {
        String topic = Kafka.uniqueName("p");
        Client client = new Client(api, group, Map.of("pattern", topic + "-\\d", "wait", 100));
        assertThat(client.poll()).isEmpty();
        kafka.writeValues(kafka.newTopic(topic + "-1", 1, Map.of()), List.of("one"));
        assertThat(client.take(1)).containsExactly("one");
        client.poll();

        Futures.getUnchecked(kafka.admin().deleteTopics(List.of(topic + "-1")).all());
        assertThat(client.poll()).isEmpty();
        kafka.writeValues(kafka.newTopic(topic + "-2", 1, Map.of()), List.of("two"));

        assertThat(client.take(1)).containsExactly("two");
        client.leave();
    }

    @Test
    void aRecordThatDoesNotFitTheFormatIsFlaggedAndNotSkipped() {
        String topic = kafka.newTopic(1);
        kafka.writeValues(topic, List.of("{}", "{", "{}", "{}"));
        Client client = Client.of(api, group, topic).with("valueFormat", "json").with("limit", 3);

        JsonNode records = client.pollPage().get("records");

        assertThat(records).extracting(record -> record.has("error")).containsExactly(false, true, false);
        assertThat(records.get(1).get("value").asText()).isEqualTo("ew==");
        Reply again = api.post("/api/groups/" + group + "/poll?valueFormat=binary", Map.of("token", client.token()));
        assertThat(values(again.ok())).as("fetched ahead in the other format").containsExactly("e30=");
        client.holding(again.ok().get("token").asText()).leave();
        assertThat(committed(kafka, group)).isEqualTo(Map.of(0, 4L));
    }

    @Test
    void emptyNullAndCloudEventsRecordsAreDelivered() {
        String topic = kafka.newTopic(1);
        List<Header> headers = List.of(
                new RecordHeader("content-type", bytes("application/cloudevents+json")), new RecordHeader("h", null));
        kafka.write(List.of(
                new ProducerRecord<>(topic, new byte[0]),
                new ProducerRecord<>(topic, null),
                new ProducerRecord<>(topic, null, (byte[]) null, bytes("not JSON"), headers)));
        Client client = Client.of(api, group, topic);

        JsonNode records = client.pollPage().get("records");

        assertThat(records)
                .extracting(record -> record.get("value").toString())
                .containsExactly("\"\"", "null", "\"not JSON\"");
        assertThat(records.get(2).get("headers").get(1).get("value").isNull()).isTrue();
        client.leave();
    }

    @Test
    void batchesOfEveryCodecAreRead() {
        String topic = kafka.newTopic(1);
        List<String> codecs = List.of("gzip", "snappy", "lz4", "zstd");
        for (String codec : codecs) {
            try (var producer = kafka.newProducer(Map.of("compression.type", codec))) {
                producer.send(new ProducerRecord<>(topic, bytes(codec)));
            }
        }
        Client client = Client.of(api, group, topic);

        assertThat(client.take(4)).isEqualTo(codecs);
        client.leave();
    }

    @Test
    void largePagesAreCappedAndAllCommitted() {
        String topic = kafka.newTopic(1);
        List<String> written = numbers(0, 60).stream()
                .map(number -> number + "x".repeat(100_000))
                .toList();
        try (var producer = kafka.newProducer(Map.of("compression.type", "zstd", "batch.size", 1_000_000))) {
            written.forEach(value -> producer.send(new ProducerRecord<>(topic, bytes("k"), bytes(value))));
        }
        Client client = Client.of(api, group, topic);

        List<String> received = new ArrayList<>(client.poll());
        assertThat(received.size()).isBetween(1, 21);
        received.addAll(client.take(60 - received.size()));
        assertThat(received.equals(written)).isTrue();
        client.leave();
        assertThat(committed(kafka, group)).isEqualTo(Map.of(0, 60L));
    }

    @Test
    void pollAndLeaveAtTheSameMomentBothSucceed() {
        String topic = topicOf(1);
        for (int round = 0; round < 5; round++) {
            Client client = Client.of(api, group + round, topic).with("wait", 300);
            client.poll();

            CompletableFuture<Reply> poll = CompletableFuture.supplyAsync(client::send);
            client.leave();

            client.holding(poll.join().ok().get("token").asText()).leave();
            assertThat(committed(kafka, group + round)).isEqualTo(Map.of(0, 1L));
        }
    }

    private String topicOf(int records) {
        String topic = kafka.newTopic(1);
        kafka.writeValues(topic, numbers(0, records));
        return topic;
    }
}
