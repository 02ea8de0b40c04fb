package dev.sluice.pipelines;

import static dev.sluice.testing.Kafka.bytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.util.concurrent.Futures;
import dev.sluice.testing.Api;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.PlainWords;
import dev.sluice.testing.Reply;
import dev.sluice.testing.ServiceTest;
import io.quarkus.test.junit.QuarkusTest;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@QuarkusTest
class RunTimePipelinesTest extends ServiceTest {
    private final String name = Kafka.uniqueName("p");
    private final String path = "/api/pipelines/" + name;
    private final String target = name + "-out";
    private String source;
    private Counts counts;

    @BeforeEach
    void makeSource() {
        source = kafka.newTopic(1);
        counts = new Counts(api, name);
    }

    @AfterEach
    void deletePipeline() {
        api.delete(path);
    }

    private Map<String, Object> definition(String type, Object... more) {
        Map<String, Object> body =
                new HashMap<>(Map.of("type", type, "source", source, "target", target, "partitions", 1, "threads", 1));
        for (int at = 0; at < more.length; at += 2) {
            body.put((String) more[at], more[at + 1]);
        }
        return body;
    }

    private Reply put(String query, Object body) {
        return api.send("PUT", path + query, body);
    }

    @Test
    void aWordCountIsMadeChangedRebuiltAndDeleted() {
        List<String> lines = Lines.numbered("to be or not to be", 300);
        kafka.writeValues(source, lines);

        Reply made = put("", definition("word-count"));
        assertThat(made.expect(201).path("origin").asText()).isEqualTo("api");
        assertThat(counts.top("top=1000&wait=60000")).isEqualTo(PlainWords.count(lines));
        assertThat(etagOf(put("", made.json().path("definition").toString()))).isEqualTo(etagOf(made));

        Map<String, Object> shorter = definition("word-count", "stopWords", List.of("to"));
        put("", shorter).expectProblem(409, "rebuild-needed", "stopWords", "rebuild=true");
        api.delete("/api/topics/" + source).expectProblem(409, "topic-in-use", name);
        api.delete("/api/groups/sluice-" + name + "-1").expectProblem(403, "forbidden", "internal");
        assertThat(put("?rebuild=true", shorter).ok().path("generation").asInt())
                .isEqualTo(2);
        assertThat(counts.top("top=2&wait=60000")).containsExactly(Map.entry("be", 600L), Map.entry("not", 300L));
        assertThat(leftovers()).isNotEmpty().allMatch(left -> left.startsWith("sluice-" + name + "-2"));

        api.delete(path).expect(204);
        api.get(path).expectProblem(404, "pipeline-not-found");
        api.delete(path).expectProblem(404, "pipeline-not-found");
        await().atMost(Counts.PATIENCE).untilAsserted(() -> {
            assertThat(leftovers()).isEmpty();
            assertThat(api.get("/q/metrics").text()).doesNotContain("pipeline=\"" + name);
        });
        assertThat(Counts.inTopic(kafka, target)).containsEntry("be", 600L);
        assertThat(kafka.readValues(source)).isEqualTo(lines);
    }

    @Test
    void aQueryThatWaitsSeesEveryWriteBeforeItUnlessThePipelineIsPaused() {
        put("", definition("word-count")).expect(201);
        for (long line = 1; line <= 5; line++) {
            kafka.writeValues(source, List.of("again"));
            assertThat(counts.query("/again?wait=60000").text())
                    .isEqualTo("{\"word\":\"again\",\"count\":" + line + ",\"current\":true}");
        }

        assertThat(put("", definition("word-count", "enabled", false))
                        .ok()
                        .path("state")
                        .asText())
                .isEqualTo("PAUSED");
        assertThat(counts.top("wait=60000")).isEqualTo(Map.of("again", 5L));
        kafka.writeValues(source, List.of("again"));
        assertThat(counts.query("/again?wait=1000").text())
                .isEqualTo("{\"word\":\"again\",\"count\":5,\"current\":false}");
        assertThat(counts.view().path("lag").asInt()).isEqualTo(1);

        put("", definition("word-count")).ok();
        assertThat(counts.top("wait=60000")).isEqualTo(Map.of("again", 6L));
    }

    @Test
    void aPausedPipeKeepsItsPlaceWhenKafkaForgetsItsGroup() {
        List<String> lines = Lines.numbered("line", 20);
        kafka.writeValues(source, lines.subList(0, 10));
        put("", definition("pipe")).expect(201);
        counts.caughtUp();

        put("", definition("pipe", "enabled", false)).ok();
        kafka.writeValues(source, lines.subList(10, 20));
        await().atMost(Counts.PATIENCE)
                .ignoreExceptions()
                .untilAsserted(() -> kafka.admin()
                        .deleteConsumerGroups(List.of("sluice-" + name + "-1"))
                        .all()
                        .get());
        assertThat(counts.view().path("lag").asInt()).isEqualTo(10);
        assertThat(kafka.readValues(target)).hasSize(10);

        put("", definition("pipe")).ok();
        assertThat(counts.caughtUp().path("processed").asInt()).isEqualTo(20);
        Lines.awaitExactly(kafka, target, lines);
    }

    @Test
    void aChangeIsHeldAgainstTheEntityTag() {
        Map<String, Object> paused = definition("pipe", "enabled", false);
        api.withHeader("If-Match", "*").send("PUT", path, paused).expectProblem(412, "precondition-failed");
        Api first = api.withHeader("If-Match", etagOf(put("", paused)));
        api.withHeader("If-None-Match", "*").send("PUT", path, paused).expectProblem(412, "precondition-failed");

        paused.put("timestamps", "wall-clock");
        String second = etagOf(first.send("PUT", path, paused));

        assertThat(etagOf(api.get(path))).isEqualTo(second);
        first.send("PUT", path, definition("pipe")).expectProblem(412, "precondition-failed", second);
        first.delete(path).expectProblem(412, "precondition-failed");
        api.withHeader("If-Match", second).delete(path).expect(204);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            []                                                                 | must be a JSON object
            {"source":"a","target":"b"}                                        | type is not set
            {"type":"pipe","source":"a","target":"b","sorce":1}                | Unknown field "sorce"
            {"type":"pipe","source":"a","target":"b","target":"c"}             | Duplicate field
            {"type":"pipe","source":["a"],"target":"b"}                        | source must be text
            {"type":"pipe","source":"a","target":"a"}                          | form a cycle
            {"type":"pipe","source":"a","target":"b","enabled":"no"}           | enabled must be true or false
            {"type":"pipe","source":"a","target":"b","partitions":1.5}         | partitions must be a whole number
            {"type":"pipe","source":"sluice-internal-definitions","target":"b"}| source names the internal topic
            {"type":"word-count","source":"a","target":"b","window":60000}     | window must be text
            {"type":"word-count","source":"a","target":"b","stopWords":"a,b"}  | stopWords must be a list
            {"type":"word-count","source":"a","target":"b","stopWordsFile":"x"}| Unknown field "stopWordsFile"
            """)
    void aWrongDefinitionIsNamedAndNotStored(String body, String sentence) {
        put("", body).expectProblem(400, "invalid-request", sentence);

        api.get(path).expectProblem(404, "pipeline-not-found");
    }

    @Test
    void aPipelineMustFitAmongTheOthers() {
        put("", definition("pipe")).expect(201);

        api.send("PUT", path + "b", definition("line-split")).expectProblem(409, "pipeline-conflict", "both write");
        api.send("PUT", path + "b", definition("pipe", "source", target, "target", source))
                .expectProblem(409, "pipeline-conflict", "cycle");
    }

    @Test
    @Tag("long")
    void aSourceFeedsSetAfterSetOfPipelines() {
        List<String> lines = Lines.numbered("line", 10);
        kafka.writeValues(source, lines);

        for (int set = 0; set < 3; set++) {
            List<String> names = Lines.numbered(name + "-" + set, 17).stream()
                    .map(numbered -> numbered.replace(' ', '-'))
                    .toList();
            names.forEach(pipe -> api.send("PUT", "/api/pipelines/" + pipe, definition("pipe", "target", pipe))
                    .expect(201));
            names.forEach(pipe -> Lines.awaitExactly(kafka, pipe, lines));
            names.forEach(pipe -> api.delete("/api/pipelines/" + pipe).expect(204));
        }
    }

    @Test
    void aDryRunShowsTheNewestRecordsAndStoresNothing() {
        kafka.writeValues(source, Collections.nCopies(150, "{\"text\":\"old\"}"));
        kafka.writeValues(source, List.of("{\"text\":\"new old\"}", "{\"text\":null}", "no JSON"));

        JsonNode counted =
                put("?dryRun=true", definition("word-count", "field", "/text")).ok();
        JsonNode copied = put("?dryRun=true", definition("pipe")).ok();

        assertThat(counted.path("records"))
                .extracting(record -> record.path("key").asText() + "=" + record.path("value"))
                .containsExactlyInAnyOrder("old=98", "new=1");
        assertThat(counted.path("skipped"))
                .extracting(record ->
                        record.path("offset") + " " + record.path("reason").asText())
                .containsExactly("151 The value is empty", "152 The value is not JSON");
        assertThat(copied.path("records")).hasSize(100);
        assertThat(copied.at("/records/97/value/text").asText()).isEqualTo("new old");
        api.get(path).expectProblem(404, "pipeline-not-found");
        assertThat(kafka.companion().topics().list()).doesNotContain(target);
        put("?dryRun=true", definition("pipe", "source", "none")).expectProblem(404, "topic-not-found");
    }

    @Test
    void deadLettersAreThoseOfTheCurrentGenerationAlone() {
        ProducerRecord<byte[], byte[]> disguised = new ProducerRecord<>(source, bytes("second"));
        disguised.headers().add("sluice.dead-letter.pipeline", bytes("other"));
        kafka.write(List.of(new ProducerRecord<>(source, bytes("first")), disguised));
        put("", definition("line-split", "field", "/a")).expect(201);
        counts.caughtUp();
        put("?rebuild=true", definition("line-split", "field", "/b")).ok();
        counts.caughtUp();

        JsonNode first = api.get(path + "/dead-letters?limit=1&wait=60000").ok();
        JsonNode rest = api.get(
                        path + "/dead-letters?cursor=" + first.path("cursor").asText())
                .ok();

        assertThat(first.at("/records/0/value").asText()).isEqualTo("first");
        assertThat(rest.path("end").asBoolean()).isTrue();
        assertThat(rest.path("records")).singleElement().satisfies(letter -> {
            assertThat(letter.path("value").asText()).isEqualTo("second");
            assertThat(letter.path("reason").asText()).isEqualTo("The value is not JSON");
            assertThat(letter.at("/origin/topic").asText()).isEqualTo(source);
            assertThat(letter.at("/origin/offset").asInt()).isEqualTo(1);
        });
    }

    private static String etagOf(Reply reply) {
        return reply.headers().firstValue("ETag").orElseThrow(() -> new AssertionError(reply.text()));
    }

    /** The topics and groups that Sluice has for this pipeline. */
    private List<String> leftovers() {
        return Stream.concat(
                        kafka.companion().topics().list().stream(),
                        Futures.getUnchecked(kafka.admin().listGroups().all()).stream()
                                .map(GroupListing::groupId))
                .filter(left -> left.startsWith("sluice-" + name))
                .toList();
    }
}
