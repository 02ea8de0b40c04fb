package dev.sluice.operations;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import com.google.common.util.concurrent.Futures;
import dev.sluice.testing.Api;
import dev.sluice.testing.EventSource;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.RowsApi;
import java.io.IOException;
import java.nio.charset.Charset;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Uses every feature once, and so every Kafka client and everything that is loaded by name. It needs an empty broker. */
public record Tour(Api api, Kafka kafka) {
    /** The start of the name of every topic and group of the tour. */
    public static final String PREFIX = "shop-";

    public static final Map<String, String> SETTINGS =
            Splitter.on('\n').omitEmptyStrings().withKeyValueSeparator('=').split("""
                    sluice.pipelines.count.type=word-count
                    sluice.pipelines.count.source=shop-text
                    sluice.pipelines.count.target=shop-counts
                    sluice.pipelines.hourly.type=word-count
                    sluice.pipelines.hourly.source=shop-text
                    sluice.pipelines.hourly.target=shop-hourly
                    sluice.pipelines.hourly.window=1h
                    sluice.pipelines.split.type=line-split
                    sluice.pipelines.split.source=shop-text
                    sluice.pipelines.split.target=shop-words
                    sluice.listener.topics=shop-words
                    sluice.listener.group=shop-listener
                    sluice.topics.shop-users.value-format=java
                    sluice.topics.shop-users.value-class=dev.sluice.example.User
                    sluice.topics.shop-tagged.interceptors=dev.sluice.produce.intercept.AddHeadersInterceptor
                    sluice.topics.shop-tagged.properties.header.via=tour
                    sluice.topics.shop-tagged.partitioner=org.apache.kafka.clients.producer.RoundRobinPartitioner
                    sluice.topics.shop-tagged.value-serializer=org.apache.kafka.common.serialization.StringSerializer
                    sluice.topics.shop-tagged.value-deserializer=org.apache.kafka.common.serialization.StringDeserializer
                    """);

    private static final Duration PATIENCE = Duration.ofSeconds(90);
    private static final String TEXT = "text/plain";

    public void take() throws IOException {
        administerTopics();
        writeInEveryWay();
        usePluginClasses();
        readEveryCodec();
        consumeAsAGroup();
        runPipelines();
        useExpressions();
        api.post("/api/config/translate?client=producer", TEXT, "request.required.acks=1")
                .ok();
        api.get("/api/me").ok();
        api.get("/api/nothing").expectProblem(404, "not-found");
        assertThat(api.get("/q/metrics").text()).contains("sluice_writes_records_total");
        assertThat(api.get("/q/openapi").text()).contains("/api/topics");
    }

    private void administerTopics() {
        String topic = Kafka.uniqueName("shop");
        api.get("/api/cluster").ok();
        api.post("/api/topics", Map.of("name", topic)).expect(201);
        api.send("PATCH", "/api/topics/" + topic, Map.of("partitions", 2)).ok();
        api.get("/api/topics/" + topic).ok();
        assertThat(api.get("/api/topics").ok().findValuesAsText("name")).contains(topic);
        api.delete("/api/topics/" + topic).expect(204);
    }

    private void writeInEveryWay() throws IOException {
        String topic = newTopic();
        try (EventSource tail = new EventSource(api, records(topic))) {
            api.post(records(topic), "{\"records\":[{\"value\":\"json\"}]}").ok();
            api.post(records(topic) + "?atomic=true", TEXT, "atomic").ok();
            api.post(records(topic) + "?mode=callback", "application/x-ndjson", "{\"value\":\"callback\"}")
                    .ok();
            api.post(records(topic), TEXT + ";charset=KOI8-R", "мир".getBytes(Charset.forName("KOI8-R")))
                    .ok();
            api.post("/topics/" + topic, "application/vnd.kafka.text.v2+json", "{\"records\":[{\"value\":\"v2\"}]}")
                    .ok();
            api.post(records(topic) + "?mode=async", TEXT, "async").expect(202);
            List<String> expected = List.of("json", "atomic", "callback", "мир", "v2", "async");
            assertThat(tail.values(expected.size())).isEqualTo(expected);
            assertThat(kafka.readValues(topic)).isEqualTo(expected);
        }
    }

    private void usePluginClasses() {
        String user = "{\"id\":7,\"name\":\"Ada\",\"birthDay\":\"1815-12-10\"}";
        api.post(records(kafka.newTopic("shop-users", 1, Map.of())), "application/x-ndjson", "{\"value\":" + user + "}")
                .ok();
        assertThat(api.get(records("shop-users")).ok().at("/records/0/value")).hasToString(user);

        api.post(records(kafka.newTopic("shop-tagged", 2, Map.of())), TEXT, "tagged")
                .ok();
        assertThat(api.get(records("shop-tagged")).ok().findValuesAsText("value"))
                .contains("tagged", "tour");
    }

    private void readEveryCodec() {
        String topic = newTopic();
        List<String> codecs = List.of("gzip", "snappy", "lz4", "zstd");
        for (String codec : codecs) {
            try (var producer = kafka.newProducer(Map.of("compression.type", codec))) {
                Futures.getUnchecked(producer.send(new ProducerRecord<>(topic, Kafka.bytes(codec))));
            }
        }
        assertThat(api.get(records(topic)).ok().findValuesAsText("value")).isEqualTo(codecs);
    }

    private void consumeAsAGroup() {
        String topic = newTopic();
        String group = "/api/groups/" + Kafka.uniqueName("shop");
        kafka.writeValues(topic, List.of("order"));
        JsonNode page = api.post(group + "/poll", Map.of("pattern", topic, "wait", 30_000))
                .ok();
        assertThat(page.findValuesAsText("value")).containsExactly("order");
        api.post(group + "/leave", Map.of("token", page.path("token").asText())).expect(204);
        assertThat(api.get(group).ok().path("lag").asInt(-1)).isZero();
        assertThat(api.send("PUT", group + "/offsets", Map.of("to", "earliest"))
                        .ok()
                        .path("lag")
                        .asInt())
                .isOne();
        api.get("/api/groups").ok();
        api.delete(group).expect(204);
    }

    private void runPipelines() {
        await().atMost(PATIENCE).untilAsserted(() -> api.get("/q/health/ready").ok());
        api.post(records("shop-text"), TEXT, "Café café 生产者和消费者 สวัสดีครับ こんにちは ΟΔΟΣ 🙂 ສະບາຍດີ សួស្តី မင်္ဂလာပါ")
                .ok();
        for (String pipeline : List.of("count", "hourly")) {
            await().atMost(PATIENCE)
                    .untilAsserted(() -> assertThat(api.get("/api/pipelines/" + pipeline + "/counts?top=1")
                                    .ok()
                                    .path("counts"))
                            .hasToString("[{\"word\":\"café\",\"count\":2}]"));
        }
        api.get("/api/pipelines/count/counts/word").ok();
        api.get("/api/pipelines").ok();
        Map<String, String> made =
                Map.of("type", "word-count", "source", "shop-text", "target", "shop-made", "field", "/a");
        assertThat(api.send("PUT", "/api/pipelines/made?dryRun=true", made).ok().path("skipped"))
                .isNotEmpty();
        api.send("PUT", "/api/pipelines/made", made).expect(201);
        api.get("/api/pipelines/made/counts?wait=60000").ok();
        assertThat(api.get("/api/pipelines/made/dead-letters?wait=60000").ok().findValuesAsText("reason"))
                .contains("The value is not JSON");
        api.get("/q/health/group/pipelines").ok();
        api.delete("/api/pipelines/made").expect(204);
        await().atMost(PATIENCE)
                .untilAsserted(() -> assertThat(kafka.readValues("shop-words")).contains("Café", "消费", "สวัสดี"));
        await().atMost(PATIENCE)
                .untilAsserted(() -> assertThat(Futures.getUnchecked(kafka.admin()
                                .listConsumerGroupOffsets("shop-listener")
                                .partitionsToOffsetAndMetadata()))
                        .isNotEmpty());
    }

    private void useExpressions() {
        String topic = newTopic();
        kafka.writeValues(
                topic, List.of("{\"url\":\"/é\",\"total\":1.10,\"at\":\"2026-01-01T00:00:00Z\",\"tags\":[\"a\"]}"));
        String where = "value.tags.exists(tag, tag.upperAscii().matches('A')) && type(value.total) == double"
                + " && timestamp(value.at).getHours('Europe/Paris') == 1 && duration('1s') > duration('0s')";
        api.send(
                        "PUT",
                        "/api/pipelines/revenue",
                        Map.of(
                                "type",
                                "aggregate",
                                "source",
                                topic,
                                "where",
                                where,
                                "groupBy",
                                "value.url",
                                "measures",
                                Map.of("sum", "sum(value.total * 2)"),
                                "window",
                                "1h",
                                "time",
                                "value.at",
                                "threads",
                                1))
                .expect(201);
        assertThat(new RowsApi(api, "revenue").current().list("top=1&from=0")).hasToString("{/é={\"sum\":2.20}}");
        assertThat(api.send(
                                "PUT",
                                "/api/pipelines/tried?dryRun=true",
                                Map.of("type", "aggregate", "source", topic, "groupBy", "offset"))
                        .ok()
                        .at("/records/0/value/count")
                        .asInt())
                .isOne();
        api.delete("/api/pipelines/revenue").expect(204);
    }

    private String newTopic() {
        return kafka.newTopic(Kafka.uniqueName("shop"), 1, Map.of());
    }

    private static String records(String topic) {
        return "/api/topics/" + topic + "/records";
    }
}
