package dev.sluice.produce;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.Reply;
import dev.sluice.testing.ServiceTest;
import io.quarkus.test.junit.QuarkusTest;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@QuarkusTest
class SendModesTest extends ServiceTest {
    private static final List<String> LINES =
            IntStream.range(0, 20_000).mapToObj(number -> "line " + number).toList();
    private static final String TEXT = String.join("\n", LINES);

    @ParameterizedTest
    @ValueSource(strings = {"false", "true"})
    void callbackGivesEachRecordsPlace(String atomic) throws IOException {
        String topic = kafka.newTopic(3);

        Reply reply = api.post(records(topic) + "?mode=callback&atomic=" + atomic, "text/plain", TEXT);

        assertThat(reply.headers().firstValue("Content-Type")).contains("application/x-ndjson");
        Map<String, String> told = new HashMap<>();
        for (String line : reply.text().lines().toList()) {
            JsonNode answer = Reply.JSON.readTree(line);
            told.put(
                    answer.get("partition") + "@" + answer.get("offset"),
                    LINES.get(answer.get("index").asInt()));
        }
        await().untilAsserted(() -> assertThat(kafka.read(topic).stream()
                        .collect(Collectors.toMap(
                                record -> record.partition() + "@" + record.offset(),
                                record -> Kafka.text(record.value()))))
                .hasSize(LINES.size())
                .isEqualTo(told));
    }

    @Test
    void aRecordThatIsTooOldIsRefusedInEveryMode() {
        String topic =
                kafka.newTopic(Kafka.uniqueName("strict"), 2, Map.of("message.timestamp.before.max.ms", "60000"));
        String body = "{\"records\":[{\"value\":\"old\",\"partition\":0,\"timestamp\":1}]}";

        api.post(records(topic), body).expectProblem(400, "invalid-record", "Record 0", "imestamp");
        api.post(records(topic) + "?mode=callback", body).expectProblem(400, "invalid-record");
        api.post(records(topic) + "?mode=async", body).expectProblem(400, "invalid-record");
    }

    @ParameterizedTest
    @ValueSource(strings = {"false", "true"})
    void asyncAnswers202AndStoresEverything(String atomic) {
        String topic = kafka.newTopic(1);

        JsonNode reply = api.post(records(topic) + "?mode=async&atomic=" + atomic, "text/plain", TEXT)
                .expect(202);

        assertThat(reply.get("count").asInt()).isEqualTo(LINES.size());
        await().atMost(Duration.ofSeconds(30))
                .untilAsserted(() -> assertThat(kafka.readValues(topic)).isEqualTo(LINES));
    }

    @Test
    void anAtomicUploadWithABadLastLineLeavesNothing() {
        String topic = kafka.newTopic(2);

        JsonNode problem = api.post(records(topic) + "?atomic=true", "text/plain", (TEXT + "\né").getBytes(ISO_8859_1))
                .expectProblem(400, "invalid-request", "Line 20001");
        api.post(records(topic) + "?atomic=true", "text/plain", "after").ok();

        assertThat(problem.get("written").asInt()).isZero();
        await().untilAsserted(() -> assertThat(kafka.readValues(topic)).containsExactly("after"));
    }

    @ParameterizedTest
    @CsvSource({"false,false", "false,true", "true,true"})
    void morePartitionsThanTheProducerHasBatchesForStayInOrder(boolean atomic, boolean stamped) {
        String topic = kafka.newTopic(100);
        String body = IntStream.range(0, 30_000)
                .mapToObj(number -> "{\"value\":%d,\"partition\":%d%s}"
                        .formatted(
                                number, number % 100, stamped ? ",\"timestamp\":" + (1_700_000_000_000L + number) : ""))
                .collect(Collectors.joining("\n"));

        api.post(records(topic) + "?atomic=" + atomic, "application/x-ndjson", body)
                .ok();

        await().atMost(Duration.ofSeconds(30))
                .untilAsserted(() -> assertThat(kafka.read(topic))
                        .hasSize(30_000)
                        .allMatch(record -> Kafka.text(record.value())
                                .equals(String.valueOf(record.offset() * 100 + record.partition()))));
    }

    @Test
    void concurrentTransactionsEachCommit() {
        String topic = kafka.newTopic(2);
        ExecutorService clients = Executors.newFixedThreadPool(12);
        List<String> values = LINES.subList(0, 36);

        values.stream()
                .map(value -> CompletableFuture.supplyAsync(
                        () -> api.post(records(topic) + "?atomic=true", "text/plain", value), clients))
                .toList()
                .forEach(reply -> reply.join().ok());

        clients.shutdown();
        await().untilAsserted(() -> assertThat(kafka.readValues(topic)).containsExactlyInAnyOrderElementsOf(values));
    }
}
