package dev.sluice.topics;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.ServiceTest;
import io.quarkus.test.junit.QuarkusTest;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@QuarkusTest
public class TopicsTest extends ServiceTest {
    private final String topic = Kafka.uniqueName("topic");
    private final String path = "/api/topics/" + topic;

    @Test
    void describesTheCluster() throws Exception {
        JsonNode cluster = api.get("/api/cluster").ok();

        assertThat(cluster.get("id").asText())
                .isEqualTo(kafka.admin().describeCluster().clusterId().get());
        assertThat(cluster.at("/brokers/0/host").asText() + ":" + cluster.at("/brokers/0/port"))
                .isEqualTo(kafka.address());
    }

    @Test
    void aNewTopicTakesWritesAtOnceAndIsDescribed() {
        api.post("/api/topics", Map.of("name", topic, "partitions", 3, "configs", Map.of("retention.ms", 86400000)))
                .expect(201);
        api.post(records(topic) + "?partition=2", "text/plain", "a\nb").ok();

        JsonNode described = api.get(path).ok();

        assertThat(kafka.endOffsets(topic)).hasSize(3);
        assertThat(described.at("/configs/retention.ms").asText()).isEqualTo("86400000");
        assertThat(described.at("/partitions/2").toString())
                .matches(
                        "\\{\"partition\":2,\"leader\":1,\"replicas\":\\[1],\"inSyncReplicas\":\\[1],\"firstOffset\":0,\"endOffset\":2,\"size\":[1-9]\\d+}");
    }

    @Test
    void listsInternalTopicsAndSizesOnlyWhenAsked() {
        kafka.writeValues(kafka.newTopic(topic, 2, Map.of()), List.of("a", "b"));
        String internal = kafka.newTopic(Kafka.uniqueName("sluice-internal"), 1, Map.of());

        assertThat(api.get("/api/topics").ok().findValuesAsText("name"))
                .contains(topic)
                .doesNotContain(internal)
                .isSorted();
        assertThat(api.get("/api/topics?internal=true").ok().findValuesAsText("name"))
                .contains(topic, internal);
        assertThat(api.get("/api/topics?sizes=true").ok().get("topics"))
                .filteredOn(row -> row.get("name").asText().equals(topic))
                .singleElement()
                .matches(row ->
                        row.get("records").asInt() == 2 && row.get("size").asInt() > 0);
    }

    @Test
    void aGrownTopicTakesWritesToItsNewPartitions() {
        api.post("/api/topics", Map.of("name", topic, "configs", Map.of("segment.ms", "600000")))
                .expect(201);
        api.post(records(topic), "text/plain", "before").ok();

        JsonNode changed = api.send(
                        "PATCH",
                        path,
                        "{\"partitions\":4,\"configs\":{\"retention.ms\":\"5000000\",\"segment.ms\":null}}")
                .ok();
        api.post(records(topic) + "?partition=3", "text/plain", "after").ok();

        assertThat(changed.get("overrides")).hasToString("[\"retention.ms\"]");
        assertThat(kafka.endOffsets(topic)).containsEntry(new TopicPartition(topic, 3), 1L);
    }

    @Test
    void aDeletedTopicIsGoneAndCanBeMadeAgain() {
        api.post("/api/topics", Map.of("name", topic, "partitions", 4)).expect(201);
        api.post(records(topic) + "?partition=0", "text/plain", "old").ok();

        assertThat(api.delete(path).status()).isEqualTo(204);

        api.post(records(topic), "text/plain", "lost").expectProblem(404, "topic-not-found");
        api.get(path).expectProblem(404, "topic-not-found");
        api.delete(path).expectProblem(404, "topic-not-found");
        api.post("/api/topics", Map.of("name", topic)).expect(201);
        api.post(records(topic), "text/plain", "new").ok();
        assertThat(kafka.readValues(topic)).containsExactly("new");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"name":"a b"}                               | invalid-topic   | "a b"
            {}                                           | invalid-request | name
            {"name":"x","partitions":0}                  | invalid-request | partitions
            {"name":"x","partitions":"many"}             | invalid-request | partitions
            {"name":"x","partitons":2}                   | invalid-request | partitons
            {"name":"x","replicationFactor":3}           | invalid-request | broker
            {"name":"x","configs":{"retention.mss":"1"}} | invalid-config  | retention.mss
            {"name":"x","configs":{"retention.ms":"y"}}  | invalid-config  | retention.ms
            {"name":                                     | invalid-request | Malformed JSON
            """)
    void aBadTopicIsRefusedWithItsCause(String body, String code, String cause) {
        api.post("/api/topics", body).expectProblem(400, code, cause);
    }

    @Test
    void changesThatKafkaCannotMakeLeaveTheTopicAlone() {
        kafka.newTopic(topic, 3, Map.of());

        api.post("/api/topics", Map.of("name", topic)).expectProblem(409, "topic-exists", topic);
        api.send("PATCH", path, Map.of("partitions", 2)).expectProblem(400, "invalid-request", "has 3 partitions");
        api.send("PATCH", path, Map.of("partitions", 5, "configs", Map.of("nope", "1")))
                .expectProblem(400, "invalid-config", "nope");

        assertThat(kafka.endOffsets(topic)).hasSize(3);
    }
}
