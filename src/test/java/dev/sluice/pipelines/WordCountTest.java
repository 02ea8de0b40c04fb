package dev.sluice.pipelines;

import static dev.sluice.testing.Kafka.bytes;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.testing.Installed;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.PlainWords;
import io.quarkus.test.junit.QuarkusTest;
import io.quarkus.test.junit.TestProfile;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

@QuarkusTest
@TestProfile(ManyPipelines.class)
class WordCountTest extends PipelineServiceTest {
    @Test
    void goesOnPastOddRecordsAndCountsWhatItSkips() {
        byte[] notUtf8 = {'a', ' ', (byte) 0xff};
        kafka.write(
                List.of(new ProducerRecord<>("odd-in", bytes("k"), notUtf8), withoutTimestamp("odd-in", "timeless")));
        kafka.writeValues(
                "odd-in",
                Arrays.asList("a  b", " a", "", null, "Café cafe\u0301 Straße привет 안녕", "x".repeat(256) + " b"));

        Counts counts = caughtUp("odd");

        Map<String, Long> expected =
                Map.of("a", 2L, "b", 2L, "café", 2L, "straße", 1L, "привет", 1L, "안녕", 1L, "timeless", 1L);
        assertThat(counts.top("top=100")).isEqualTo(expected);
        assertThat(Counts.inTopic(kafka, "odd-out")).isEqualTo(expected);
        assertThat(counts.query("/CAFE%CC%81").text()).isEqualTo("{\"word\":\"café\",\"count\":2}");
        assertThat(counts.of("unseen")).isZero();
        assertThat(counts.view().path("skipped").asLong()).isEqualTo(3);
        assertThat(counts.view().path("skips"))
                .hasToString("{\"empty\":2,\"deadLetters\":1,\"longWords\":1,\"late\":0,\"missingField\":0}");
        assertThat(ManyPipelines.deadLetters(kafka, "odd")).singleElement().satisfies(letter -> {
            assertThat(letter.key()).isEqualTo(bytes("k"));
            assertThat(letter.value()).isEqualTo(notUtf8);
            assertThat(ManyPipelines.header(letter, "reason")).isEqualTo("The value is not UTF-8");
            assertThat(ManyPipelines.header(letter, "offset")).isEqualTo("0");
        });
        await().atMost(Counts.PATIENCE)
                .untilAsserted(() -> assertThat(api.get("/q/metrics").text())
                        .contains("sluice_pipeline_skipped_total{pipeline=\"odd\",reason=\"empty\"} 2.0"));
    }

    @Test
    void countsABookAsAnIndependentCountDoes() throws IOException {
        Process bible = new ProcessBuilder(Installed.program("bible").toString(), "-l80", "gen1:1-rev22:21").start();
        String book = new String(bible.getInputStream().readAllBytes(), UTF_8);
        Map<String, Long> expected = PlainWords.count(book.lines().toList());

        api.post(records("book-in"), "text/plain", book).ok();

        Counts counts = caughtUp("book");
        assertThat(expected).hasSizeGreaterThan(10_000);
        assertThat(Counts.inTopic(kafka, "book-out")).isEqualTo(expected);
        assertThat(counts.top("top=1000").entrySet()).containsExactlyElementsOf(Counts.highest(expected, "", 1_000));
        for (String prefix : List.of("th", "z", "zz")) {
            assertThat(counts.top("prefix=" + prefix.toUpperCase(Locale.ROOT)).entrySet())
                    .containsExactlyElementsOf(Counts.highest(expected, prefix, 10));
        }
    }

    @Test
    void countsAndLooksUpWordsAsAReaderMeansThem() {
        kafka.writeValues(
                "prose-in", List.of("I don’t know", "don't, can't, _really_", "God:for the Lord, the United States"));

        Counts counts = caughtUp("prose");

        assertThat(Stream.of("don't", "don’t", "really", "_really_", "god", "for", "Lord,", "can't")
                        .map(counts::of))
                .containsExactly(2L, 2L, 1L, 1L, 1L, 1L, 1L, 0L);
        assertThat(counts.top("prefix=DON%E2%80%99")).isEqualTo(Map.of("don't", 2L));
        assertThat(counts.query("/Lord,").ok().path("word").asText()).isEqualTo("lord");
        counts.query("/United%20States").expectProblem(400, "invalid-request", "2 words", "\"united\"");
        counts.query("/--").expectProblem(400, "invalid-request", "no word");
    }

    @Test
    void aTotalThatTheTargetsSerializerRefusesBecomesADeadLetter() {
        kafka.writeValues("picky-in", List.of("fine taboo taboo"));

        Counts counts = caughtUp("picky");

        assertThat(counts.top("")).isEqualTo(Map.of("fine", 1L, "taboo", 2L));
        assertThat(Counts.inTopic(kafka, "picky-out")).isEqualTo(Map.of("fine", 1L));
        assertThat(counts.view().at("/skips/deadLetters").asInt()).isEqualTo(1);
        assertThat(ManyPipelines.deadLetters(kafka, "picky")).singleElement().satisfies(letter -> {
            assertThat(Kafka.text(letter.key()) + "=" + Kafka.text(letter.value()))
                    .isEqualTo("taboo=2");
            assertThat(ManyPipelines.header(letter, "reason")).contains("not that word");
        });
    }

    @Test
    void asciiSplitsOnEverythingElse() {
        kafka.writeValues("ascii-in", List.of("Can't CAFÉ, can_do"));

        assertThat(caughtUp("ascii").top("")).isEqualTo(Map.of("can", 1L, "t", 1L, "caf", 1L, "can_do", 1L));
    }

    @Test
    void takesAJsonFieldAndDropsStopWords() {
        kafka.writeValues(
                "json-in",
                List.of(
                        "{\"id\":\"no\",\"post\":{\"text\":\"The caf\\u00e9, a\\nCafé\"}}\r\n",
                        "{\"post\":{\"text\":null}}",
                        "{\"post\":{\"text\":[\"list\"]}}",
                        "{\"post\":{}}",
                        "{\"post\":{\"text\":\"cut\""));

        assertThat(caughtUp("json").top("")).isEqualTo(Map.of("café", 2L));
        assertThat(ManyPipelines.deadLetterReasons(kafka, "json"))
                .containsExactly(
                        "The value has no text at \"/post/text\"",
                        "The value has no text at \"/post/text\"",
                        "The value is not JSON");
    }

    @Test
    void appliesTheFormatsOfItsTopics() {
        kafka.writeValues("quoted-in", List.of("\"one\\none\"", "{\"a\":\"b\"}"));

        assertThat(caughtUp("quoted").top("")).isEqualTo(Map.of("one", 2L));
        assertThat(kafka.read("quoted-out"))
                .extracting(record -> Kafka.text(record.key()) + "=" + Kafka.text(record.value()))
                .containsExactly("\"one\"=2");
        assertThat(ManyPipelines.deadLetterReasons(kafka, "quoted"))
                .singleElement()
                .asString()
                .contains("names no field");
    }

    @Test
    void refusesAQueryThatItCannotAnswer() {
        Counts counts = new Counts(api, "odd");

        counts.query("?top=1001").expectProblem(400, "invalid-request", "top", "1000");
        counts.query("?limit=3").expectProblem(400, "invalid-request", "limit");
        counts.query("?from=-5m").expectProblem(400, "invalid-request", "has no window");
        api.post("/api/pipelines/odd/rows", "{}").expectProblem(400, "invalid-request", "GET");
        new Counts(api, "copy").query("").expectProblem(400, "invalid-request", "only a word-count");
        new Counts(api, "none").query("").expectProblem(404, "pipeline-not-found", "none");
    }

    @Test
    void describesEachPipelineWithItsTopology() {
        JsonNode view = new Counts(api, "ascii").caughtUp();

        assertThat(api.get("/api/pipelines").ok().path("pipelines")).hasSize(16);
        assertThat(view.path("type").asText()).isEqualTo("word-count");
        assertThat(view.path("throughput").isNumber()).isTrue();
        assertThat(view.path("topology").findValuesAsText("name"))
                .containsExactly(
                        "ascii.source",
                        "ascii.sum",
                        "ascii.sum.dead-letters",
                        "ascii.sum.sums",
                        "ascii.sums-in",
                        "ascii.total",
                        "ascii.total.dead-letters",
                        "ascii.total.target");
        assertThat(kafka.companion().topics().list())
                .contains(
                        "sluice-ascii-1-sums-repartition",
                        "sluice-ascii-1-counts-changelog",
                        "sluice-internal-definitions");
    }
}
