package dev.sluice.pipelines;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.Reply;
import dev.sluice.testing.RowsApi;
import dev.sluice.testing.ServiceTest;
import io.quarkus.test.junit.QuarkusTest;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What the comparison with a naive computation leaves out: exact bytes, reasons, refusals and limits. */
@QuarkusTest
class RealJobsTest extends ServiceTest {
    private final String name = Kafka.uniqueName("job");
    private final String path = "/api/pipelines/" + name;
    private String source;

    @BeforeEach
    void makeSource() {
        source = kafka.newTopic(1);
    }

    @AfterEach
    void deletePipeline() {
        api.delete(path);
    }

    private Reply put(String query, String members) {
        return api.send(
                "PUT",
                path + query,
                "{\"source\":\"" + source + "\",\"threads\":1,\"partitions\":2," + members.replace('`', '"') + "}");
    }

    @Test
    void aFilterKeepsEachByteAndADeadLetterSaysWhichExpressionAndWhy() {
        String odd = " {\"total\" : 1E+3,\"s\":\"\\u00e9\"}\r\n";
        kafka.writeValues(source, List.of(odd, "{\"total\":100.00}", "{\"total\":\"many\"}", "{}"));

        JsonNode made = put("", "`type`:`pipe`,`target`:`" + name + "`,`where`:`value.total > 100`")
                .expect(201);

        assertThat(made.path("where").asText()).isEqualTo("value.total > 100");
        Lines.awaitExactly(kafka, name, List.of(odd));
        assertThat(api.get(path + "/dead-letters?wait=60000").ok().findValuesAsText("reason"))
                .containsExactly("where \"value.total > 100\": > cannot take text and a number");
        api.get(path + "/rows").expectProblem(400, "invalid-request", "have rows");
    }

    @Test
    void anAggregateWithoutATargetAnswersAndNeedsARebuildForOtherMeasures() {
        String job =
                "`type`:`aggregate`,`groupBy`:`[value.url, value.vip]`,`measures`:{`revenue`:`sum(value.total)`,`vips`:`count(value.vip)`}";
        kafka.writeValues(source, Collections.nCopies(3, "{\"url\":\"/p/1\",\"vip\":null,\"total\":19.90}"));
        put("", job).expect(201);
        RowsApi rows = new RowsApi(api, name);
        String key = "key=" + URLEncoder.encode("[\"/p/1\",null]", UTF_8);

        assertThat(rows.get(key + "&wait=60000").text())
                .isEqualTo(
                        "{\"rows\":[{\"key\":\"[\\\"/p/1\\\",null]\",\"value\":{\"revenue\":59.70,\"vips\":0}}],\"current\":true}");
        assertThat(rows.get("key=").text()).isEqualTo("{\"rows\":[]}");
        Map.of(
                        "by=orders",
                        "by must be one of [revenue, vips]",
                        "key=a&top=1",
                        "top does not go with key",
                        "top=1&cursor=AQ",
                        "cursor does not go with top",
                        "top=1001",
                        "top must be",
                        "from=-1h",
                        "has no window",
                        "key=a&series=true",
                        "series needs",
                        "ky=a",
                        "Unknown parameter")
                .forEach((query, cause) -> rows.get(query).expectProblem(400, "invalid-request", cause));
        rows.get("cursor=no!").expectProblem(400, "invalid-cursor");
        api.get(path + "/counts").expectProblem(400, "invalid-request", "Ask for its rows");

        put("", job.replace("`[value.url, value.vip]`", "[`value.url`,`value.vip`]"))
                .ok();
        put("", job.replace("sum(", "max(")).expectProblem(409, "rebuild-needed", "measures");
        put("", job + ",`where`:`offset > 0`").expectProblem(409, "rebuild-needed", "where");
        put("?rebuild=true", job + ",`where`:`offset > 0`").ok();
        assertThat(rows.current().list(key).values()).singleElement().hasToString("{\"revenue\":39.80,\"vips\":0}");
    }

    @Test
    void aTopListStaysExactWhenAllThatItHeldHasFallen() {
        put("", "`type`:`aggregate`,`groupBy`:`value.k`,`measures`:{`sum`:`sum(value.n)`}")
                .expect(201);
        RowsApi rows = new RowsApi(api, name);
        kafka.writeValues(
                source,
                IntStream.range(0, 8_000)
                        .mapToObj(n -> "{\"k\":" + n + ",\"n\":" + n + "}")
                        .toList());
        assertThat(rows.current().list("top=2").keySet()).containsExactly("7999", "7998");

        kafka.writeValues(
                source,
                IntStream.range(3_000, 8_000)
                        .mapToObj(n -> "{\"k\":" + n + ",\"n\":-9000}")
                        .toList());

        assertThat(List.copyOf(rows.current().list("top=1000").keySet()))
                .isEqualTo(IntStream.range(0, 1_000)
                        .mapToObj(n -> String.valueOf(2_999 - n))
                        .toList());
    }

    @Test
    void aTableTakesAnyValueThatItsSourceDoesAndGoesByItsTimeField() {
        String large = "{\"at\":1,\"text\":\"" + "x".repeat(1_000_000) + "\"}";
        List<ProducerRecord<byte[], byte[]>> records = new ArrayList<>();
        for (String key : List.of("", "l1", "l2", "l3", "x".repeat(5_000))) {
            records.add(new ProducerRecord<>(
                    source, Kafka.bytes(key), Kafka.bytes(key.startsWith("l") ? large : "{\"at\":1}")));
        }
        for (String value : Arrays.asList("{\"at\":9}", null, "{\"at\":5}", "{\"at\":4}")) {
            records.add(new ProducerRecord<>(source, Kafka.bytes("ada"), Kafka.bytes(value)));
        }
        records.forEach(record -> kafka.write(List.of(record)));

        put("", "`type`:`table`,`time`:`value.at`").expect(201);

        RowsApi rows = new RowsApi(api, name).current();
        assertThat(rows.list("key=ada").get("ada")).hasToString("{\"at\":5}");
        assertThat(rows.list("prefix=l")).as("a page is bounded in bytes").hasSize(2);
        assertThat(rows.all("limit=9")).containsOnlyKeys("", "ada", "l1", "l2", "l3");
        assertThat(api.get(path + "/dead-letters?wait=60000").ok().findValuesAsText("reason"))
                .containsExactly("The row's key has 5000 bytes, and the limit is 4096");
        rows.get("top=1").expectProblem(400, "invalid-request", "is a table");
        await().until(() -> api.metric("sluice_memory_used_bytes{use=\"reads\"}") < 2_000_000);
    }

    @Test
    void aDryRunShowsRowsAndWhatIsLeftOut() {
        kafka.write(List.of(
                new ProducerRecord<>(source, Kafka.bytes("a"), Kafka.bytes("{\"n\":1.5}")),
                new ProducerRecord<>(source, Kafka.bytes("a"), Kafka.bytes("{}")),
                new ProducerRecord<>(source, Kafka.bytes("b"), new byte[] {-1})));

        JsonNode sums = put("?dryRun=true", "`type`:`aggregate`,`measures`:{`n`:`sum(value.n)`}")
                .ok();

        assertThat(sums.path("records")).hasToString("[{\"key\":\"a\",\"value\":{\"n\":1.5}}]");
        assertThat(sums.findValuesAsText("reason"))
                .containsExactly(
                        "measures.n \"value.n\": value.n is missing or null",
                        "measures.n \"value.n\": the value is not JSON");
        assertThat(put("?dryRun=true", "`type`:`table`").ok().path("records"))
                .hasToString(
                        "[{\"key\":\"a\",\"value\":{}},{\"key\":\"b\",\"value\":\"/w==\",\"valueEncoding\":\"base64\"}]");
        assertThat(put("?dryRun=true", "`type`:`pipe`,`target`:`t`,`set`:{``:`{'was': value}`}")
                        .ok()
                        .at("/records/0/value"))
                .hasToString("{\"was\":{\"n\":1.5}}");
        JsonNode wrong = put("", "`type`:`table`,`where`:`true &&\\n value.a >> 1`")
                .expectProblem(400, "invalid-request", "where", "line 2, column 11");
        assertThat(wrong.path("line").asInt()).isEqualTo(2);
    }
}
