package dev.sluice.read;

import static dev.sluice.testing.Kafka.bytes;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.ServiceTest;
import io.quarkus.test.junit.QuarkusTest;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@QuarkusTest
public class ReadingTest extends ServiceTest {
    @Test
    void pagesHoldEveryRecordOnce() {
        String topic = kafka.newTopic(3);
        kafka.write(IntStream.range(0, 2_000)
                .mapToObj(number -> new ProducerRecord<>(topic, bytes("k" + number), bytes(number + "v".repeat(300))))
                .toList());

        List<String> values = new ArrayList<>();
        JsonNode page = read(topic, "limit=300");
        for (;
                !page.get("end").asBoolean();
                page = read(topic, "limit=300&cursor=" + page.get("cursor").asText())) {
            assertThat(page.get("records")).hasSize(300);
            values.addAll(page.findValuesAsText("value"));
        }
        values.addAll(page.findValuesAsText("value"));

        assertThat(values).containsExactlyInAnyOrderElementsOf(kafka.readValues(topic));
    }

    @Test
    void aCursorGivesTheSamePageAgainAndThenWhatIsNew() {
        String topic = kafka.newTopic(1);
        kafka.writeValues(topic, List.of("a", "b", "c"));
        String cursor = read(topic, "limit=1").get("cursor").asText();
        assertThat(values(topic, "cursor=" + cursor)).containsExactly("b", "c");

        kafka.writeValues(topic, List.of("d"));

        assertThat(values(topic, "cursor=" + cursor)).containsExactly("b", "c", "d");
    }

    @Test
    void startsWhereFromSays() {
        String topic = kafka.newTopic(2);
        kafka.write(IntStream.range(0, 8)
                .mapToObj(number ->
                        new ProducerRecord<>(topic, number % 2, 1000L * number, (byte[]) null, bytes("v" + number)))
                .toList());

        assertThat(values(topic, "from=3")).containsExactlyInAnyOrder("v6", "v7");
        assertThat(values(topic, "from=-2&partition=1")).containsExactly("v5", "v7");
        assertThat(values(topic, "from=-100&partition=0")).containsExactly("v0", "v2", "v4", "v6");
        assertThat(values(topic, "from=1970-01-01T01:00:06.5+01:00")).containsExactly("v7");
        assertThat(values(topic, "from=latest")).isEmpty();
        assertThat(read(topic, "from=99").get("end").asBoolean()).isTrue();
    }

    @Test
    void aTimeIsSpeltAsInOtherCalls() {
        String topic = kafka.newTopic(1);
        long now = System.currentTimeMillis();
        kafka.write(List.of(
                new ProducerRecord<>(topic, 0, now - 3_600_000, null, bytes("old")),
                new ProducerRecord<>(topic, 0, now, null, bytes("new"))));

        api.get(records(topic) + "?from=1798903000000").expectProblem(400, "invalid-request", "ISO 8601", "-15m");
        assertThat(values(topic, "from=-15m")).containsExactly("new");
    }

    @Test
    void aStartPastTheEndMissesNoLaterRecord() {
        String topic = kafka.newTopic(1);
        kafka.writeValues(topic, List.of("before"));
        String cursor = read(topic, "from=99").get("cursor").asText();

        kafka.writeValues(topic, List.of("after"));

        assertThat(values(topic, "cursor=" + cursor)).containsExactly("after");
    }

    @Test
    void seesOnlyCommittedTransactionsAndCountsBackOverTheirMarkers() {
        String topic = kafka.newTopic(1);
        try (KafkaProducer<byte[], byte[]> producer = kafka.newProducer(Map.of("transactional.id", topic))) {
            producer.initTransactions();
            for (String value : List.of("a", "b", "aborted", "c", "aborted")) {
                producer.beginTransaction();
                producer.send(new ProducerRecord<>(topic, bytes(value)));
                producer.flush();
                (value.equals("aborted")
                                ? (Runnable) producer::abortTransaction
                                : (Runnable) producer::commitTransaction)
                        .run();
            }
        }

        assertThat(values(topic, "")).containsExactly("a", "b", "c");
        assertThat(read(topic, "").get("end").asBoolean()).isTrue();
        assertThat(values(topic, "from=-2")).containsExactly("b", "c");
    }

    @Test
    void waitsForARecord() {
        String topic = kafka.newTopic(2);
        String cursor = read(topic, "wait=50").get("cursor").asText();
        CompletableFuture<List<String>> waiting =
                CompletableFuture.supplyAsync(() -> values(topic, "wait=60000&cursor=" + cursor));
        await().during(Duration.ofMillis(300)).until(() -> !waiting.isDone());

        kafka.writeValues(topic, List.of("news"));

        assertThat(waiting).succeedsWithin(Duration.ofSeconds(30)).isEqualTo(List.of("news"));
    }

    @Test
    void aPageIsCappedByBytes() {
        String topic = kafka.newTopic(1);
        kafka.writeValues(topic, Collections.nCopies(12, "x".repeat(500_000)));

        JsonNode page = read(topic, "");

        assertThat(page.get("records")).hasSize(9);
        assertThat(values(topic, "cursor=" + page.get("cursor").asText())).hasSize(3);
    }

    @Test
    void aRecordThatDoesNotFitTheFormatIsFlaggedAndNoneIsSkipped() {
        String topic = kafka.newTopic(1);
        kafka.writeValues(topic, List.of("{}", "{", "{}"));

        JsonNode found = read(topic, "valueFormat=json").get("records");

        assertThat(found.findValues("value")).map(JsonNode::toString).containsExactly("{}", "\"ew==\"", "{}");
        assertThat(found.get(1).get("valueEncoding").asText()).isEqualTo("base64");
        assertThat(found.findValuesAsText("error")).containsExactly("The value is not JSON");
    }

    @Test
    void emptyNullAndBinaryStayDistinctWhateverTheHeadersSay() {
        String topic = kafka.newTopic(1);
        List<Header> headers = List.of(
                new RecordHeader("n", null), new RecordHeader("content-type", bytes("application/cloudevents+json")));
        kafka.write(List.of(new ProducerRecord<>(topic, 0, 5L, new byte[] {-1}, new byte[0], headers)));

        assertThat(read(topic, "").at("/records/0"))
                .hasToString(
                        "{\"topic\":\"" + topic + "\",\"partition\":0,\"offset\":0,\"timestamp\":5,"
                                + "\"key\":\"/w==\",\"keyEncoding\":\"base64\",\"value\":\"\","
                                + "\"headers\":[{\"key\":\"n\",\"value\":null},{\"key\":\"content-type\",\"value\":\"application/cloudevents+json\"}]}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"gzip", "snappy", "lz4", "zstd"})
    void readsCompressedBatches(String codec) {
        String topic = kafka.newTopic(1);
        try (KafkaProducer<byte[], byte[]> producer = kafka.newProducer(Map.of("compression.type", codec))) {
            producer.send(new ProducerRecord<>(topic, bytes(codec.repeat(100))));
        }

        assertThat(values(topic, "")).containsExactly(codec.repeat(100));
    }

    @Test
    void filtersByKeyAndText() {
        String topic = kafka.newTopic(1);
        kafka.write(Stream.of("a=green tea", "b=thé vert", "a=thé noir", "ab=thé")
                .map(pair -> new ProducerRecord<>(topic, bytes(pair.split("=")[0]), bytes(pair.split("=")[1])))
                .toList());

        assertThat(values(topic, "key=a")).containsExactly("green tea", "thé noir");
        assertThat(values(topic, "contains=th%C3%A9+")).containsExactly("thé vert", "thé noir");
        assertThat(values(topic, "key=a&contains=noir")).containsExactly("thé noir");
        assertThat(values(topic, "contains=tea;")).isEmpty();
        assertThat(read(topic, "contains=coffee").get("scanned").asInt()).isEqualTo(4);
    }

    @Test
    void searchComparesTextAndNotItsEscapes() {
        String topic = kafka.newTopic(1);
        kafka.writeValues(
                topic,
                List.of(
                        "{\"city\":\"Z\\u00fcrich\"}",
                        "[\"a\\/b \\\"c\\\"\\nd \\ud83d\\ude00\"]",
                        "C:\\new\\u00fc",
                        "Zürich"));

        assertThat(offsetsWith(topic, "Zürich")).containsExactly("0", "3");
        assertThat(offsetsWith(topic, "\"city\":\"Zü")).containsExactly("0");
        assertThat(offsetsWith(topic, "a/b \"c\"\nd 😀")).containsExactly("1");
        assertThat(offsetsWith(topic, "u00fc")).containsExactly("2");
        assertThat(offsetsWith(topic, "\\n")).containsExactly("2");
    }

    private List<String> offsetsWith(String topic, String text) {
        return read(topic, "contains=" + URLEncoder.encode(text, UTF_8)).findValuesAsText("offset");
    }

    @Test
    void aTopicWhoseNameHasTheSameHashCodeGivesNoPageOfTheOther() {
        String stem = Kafka.uniqueName("t");
        String secret = kafka.newTopic(stem + "Aa", 1, Map.of());
        String twin = kafka.newTopic(stem + "BB", 1, Map.of());
        kafka.writeValues(secret, Collections.nCopies(10, "x".repeat(100_000)));
        String first = read(secret, "limit=1").get("cursor").asText();

        String readAhead = read(secret, "limit=1&cursor=" + first).get("cursor").asText();

        api.get(records(twin) + "?limit=1&cursor=" + readAhead).expectProblem(410, "cursor-expired");
    }

    @Test
    void aTopicThatWasCreatedAgainGivesNothingThatWasFetchedFromTheOldOne() {
        String topic = kafka.newTopic(1);
        kafka.writeValues(topic, Collections.nCopies(1_000, "old"));
        // Enough reads for every reader to stand in the topic, with the rest of its fetch at hand.
        IntStream.range(0, 10).forEach(turn -> read(topic, "limit=256"));

        kafka.recreate(topic);
        kafka.writeValues(topic, Collections.nCopies(1_000, "new"));

        assertThat(values(topic, "from=256")).containsOnly("new");
    }

    @Test
    void aCursorThatRetentionOvertookSaysHowManyItMissed() throws Exception {
        String topic = kafka.newTopic(1);
        kafka.writeValues(topic, List.of("a", "b", "c", "d", "e"));
        String cursor = read(topic, "limit=1").get("cursor").asText();
        kafka.admin()
                .deleteRecords(Map.of(new TopicPartition(topic, 0), RecordsToDelete.beforeOffset(4)))
                .all()
                .get();

        JsonNode page = read(topic, "cursor=" + cursor);

        assertThat(page.get("missed").asInt()).isEqualTo(3);
        assertThat(page.findValuesAsText("value")).containsExactly("e");
    }

    @Test
    void aCursorOfAnotherOrAnEarlierTopicIsRefused() {
        String topic = kafka.newTopic(1);
        kafka.writeValues(topic, List.of("old"));
        String cursor = read(topic, "").get("cursor").asText();
        api.delete("/api/topics/" + topic);
        kafka.writeValues(kafka.newTopic(topic, 1, Map.of()), List.of("new", "newer"));

        api.get(records(topic) + "?cursor=" + cursor).expectProblem(410, "cursor-expired", "created again");
        api.get(records(kafka.newTopic(1)) + "?cursor=" + cursor).expectProblem(400, "invalid-cursor");
        assertThat(values(topic, "")).containsExactly("new", "newer");
    }

    @Test
    void aCursorFollowsAddedPartitions() {
        String topic = kafka.newTopic(1);
        String cursor = read(topic, "").get("cursor").asText();
        api.send("PATCH", "/api/topics/" + topic, Map.of("partitions", 2)).ok();
        kafka.write(List.of(new ProducerRecord<>(topic, 1, null, bytes("new"))));

        assertThat(values(topic, "cursor=" + cursor)).containsExactly("new");
    }

    @Test
    void badParametersAreNamed() {
        String path = records(kafka.newTopic(1));

        api.get(path + "?limit=10001").expectProblem(400, "invalid-request", "limit", "10000");
        api.get(path + "?from=yesterday").expectProblem(400, "invalid-request", "from");
        api.get(path + "?curser=x").expectProblem(400, "invalid-request", "curser");
        api.get(path + "?partition=1").expectProblem(404, "partition-not-found");
        api.get(records("missing")).expectProblem(404, "topic-not-found");
    }

    private JsonNode read(String topic, String parameters) {
        return api.get(records(topic) + "?" + parameters).ok();
    }

    private List<String> values(String topic, String parameters) {
        return read(topic, parameters).findValuesAsText("value");
    }
}
