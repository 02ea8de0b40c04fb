package dev.sluice.groups;

import static dev.sluice.groups.Client.committed;
import static dev.sluice.groups.Client.numbers;
import static dev.sluice.groups.Deployment.as;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.position.Position;
import dev.sluice.testing.Api;
import dev.sluice.testing.Brokers;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.PackagedService;
import dev.sluice.testing.Reply;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class TwoReplicasIT {
    private static Deployment deployment;
    private static Kafka kafka;
    private static PackagedService first;
    private static PackagedService second;

    private final String group = Kafka.uniqueName("g");
    private final String path = "/api/groups/" + group;

    @BeforeAll
    static void start() throws IOException {
        kafka = new Kafka(Brokers.sharedAddress());
        deployment = new Deployment();
        Path keys = Deployment.newKeyStore();
        first = deployment.launch(keys);
        second = deployment.launch(keys);
        deployment.awaitAnnounced(kafka);
    }

    @AfterAll
    static void stop() {
        deployment.close();
        kafka.close();
    }

    @Test
    void eitherReplicaTakesAToken() {
        Client client =
                Client.of(as("shop", first), group, topicOf("shop", 1, 6)).with("limit", 2);
        client.poll();
        Client elsewhere = client.through(as("shop", second));

        assertThat(elsewhere.poll()).containsExactly("2", "3");
        elsewhere.with("valueFormat", "avro").send().expectProblem(400, "invalid-request", "avro");
        elsewhere.leave();
        assertThat(committed(kafka, group)).isEqualTo(Map.of(0, 4L));
    }

    @Test
    void aTokenGivesItsHolderNothing() {
        Client owner = Client.of(as("shop", first), group, topicOf("shop", 1, 2));
        owner.poll();

        for (PackagedService replica : List.of(first, second)) {
            owner.through(replica.api()).send().expectProblem(401, "unauthenticated");
            owner.through(as("outsider", replica)).send().expectProblem(403, "forbidden");
            owner.through(as("outsider", replica)).sendLeave().expectProblem(403, "forbidden");
            owner.through(as("colleague", replica)).leave();
        }

        assertThat(committed(kafka, group)).isEmpty();
        owner.leave();
        assertThat(committed(kafka, group)).isEqualTo(Map.of(0, 2L));
    }

    @Test
    void aMadeUpTokenCommitsNoTopicThatItsCallerMayNotRead() {
        String own = topicOf("other", 1, 1);
        TopicPartition foreign = new TopicPartition(topicOf("shop", 1, 5), 0);
        Client client = new Client(as("outsider", first), group, Map.of("pattern", own + "|" + foreign.topic()));
        client.poll();
        Token real = Token.decode(client.token(), group);
        Receipt.Claim skip = new Receipt.Claim(
                new Position(Uuid.ZERO_UUID, 5, Optional.empty()), OptionalLong.of(Receipt.NO_COMMIT));
        String madeUp = real.acknowledging(5, new Receipt(real.receipt().holder(), Map.of(foreign, skip)))
                .encode();

        client.holding(madeUp).leave();
        client.holding(madeUp).leave();
        assertThat(client.holding(madeUp).poll()).containsExactly("0");
        client.holding(madeUp).leave();

        assertThat(committed(kafka, group)).isEmpty();
    }

    @Test
    void aGroupIsClosedToWhoeverMayNotReadItsTopics() {
        String topic = topicOf("shop", 1, 2);
        String own = topicOf("other", 1, 1);
        Api outsider = as("outsider", second);
        Client owner = Client.of(as("shop", first), group, topic);
        owner.poll();
        Client.of(outsider, group, own).send().expectProblem(403, "forbidden", group);
        owner.leave();

        List<Reply> refused = List.of(
                Client.of(outsider, group, own).send(),
                outsider.get(path),
                outsider.send("PUT", path + "/offsets", Map.of("to", 0)),
                outsider.send("PUT", path + "/offsets", Map.of("to", 0, "topics", List.of(own))),
                outsider.delete(path));

        refused.forEach(reply ->
                assertThat(reply.expectProblem(403, "forbidden").toString()).doesNotContain(topic));
        outsider.send("PUT", path + "-new/offsets", Map.of("to", 0, "topics", List.of(topic)))
                .expectProblem(403, "forbidden");
        assertThat(outsider.get("/api/groups?internal=true").ok().toString()).doesNotContain(group, "replicas");
        assertThat(as("colleague", second).get("/api/groups").ok().toString()).contains(group);
        assertThat(committed(kafka, group)).isEqualTo(Map.of(0, 2L));
    }

    @Test
    void aPatternMatchesOnlyWhatItsCallerMayRead() {
        kafka.writeValues(kafka.newTopic("shop-" + group, 1, Map.of()), List.of("shop's"));
        kafka.writeValues(kafka.newTopic("other-" + group, 1, Map.of()), List.of("secret"));
        Client client = new Client(as("shop", first), group, Map.of("pattern", ".*-" + group));

        assertThat(client.take(1)).containsExactly("shop's");
        assertThat(client.poll()).isEmpty();
        client.through(as("outsider", second)).send().expectProblem(403, "forbidden", group);
        client.leave();
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void everyRecordArrivesThoughRepliesAreLostAndTheOwnerIsKilled() {
        Client client = Client.of(as("shop", first), group, topicOf("shop", 3, 3_000))
                .with("limit", 50)
                .with("wait", 1_000);
        List<String> received = new ArrayList<>();
        for (int call = 1; new HashSet<>(received).size() < 3_000; call++) {
            assertThat(call).as("polls").isLessThan(150);
            if (call == 35) {
                first.kill();
            }
            client = client.through(as("shop", call % 2 == 1 && call < 35 ? first : second));
            if (call % 7 == 0) {
                client.send().ok();
            } else {
                received.addAll(client.poll());
            }
        }
        client.leave();

        assertThat(new HashSet<>(received)).isEqualTo(new HashSet<>(numbers(0, 3_000)));
        assertThat(received).as("the page that was out at the kill counts too").hasSize(3_000);
        assertThat(committed(kafka, group)).isEqualTo(Map.of(0, 1_000L, 1, 1_000L, 2, 1_000L));
    }

    private static String topicOf(String stem, int partitions, int records) {
        String topic = kafka.newTopic(Kafka.uniqueName(stem), partitions, Map.of());
        kafka.write(IntStream.range(0, records)
                .mapToObj(i -> new ProducerRecord<byte[], byte[]>(topic, i % partitions, null, Kafka.bytes("" + i)))
                .toList());
        return topic;
    }
}
