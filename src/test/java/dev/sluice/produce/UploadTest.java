package dev.sluice.produce;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.ServiceTest;
import io.quarkus.test.junit.QuarkusTest;
import java.io.IOException;
import java.net.Socket;
import java.net.http.HttpRequest;
import java.nio.charset.Charset;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@QuarkusTest
class UploadTest extends ServiceTest {
    private static final List<String> MANY =
            IntStream.range(0, 100_000).mapToObj(number -> "line " + number).toList();

    @Test
    void linesArriveInOrderAndTheReplyHasOffsetRanges() {
        String topic = kafka.newTopic(1);

        JsonNode reply =
                api.post(records(topic), "text/plain", String.join("\n", MANY)).ok();

        assertThat(reply)
                .hasToString(
                        "{\"count\":100000,\"ranges\":[{\"partition\":0,\"firstOffset\":0,\"lastOffset\":99999,\"count\":100000}]}");
        assertThat(kafka.readValues(topic)).isEqualTo(MANY);
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "GB18030"})
    void lineEndsByteOrderMarksAndEmptyLinesAreNotData(String charset) {
        String topic = kafka.newTopic(1);

        api.post(
                        records(topic),
                        "Text/Plain; Charset=" + charset,
                        "\uFEFFcafé\r\n\r\n two \rthree\n\n".getBytes(Charset.forName(charset)))
                .ok();

        assertThat(kafka.readValues(topic)).containsExactly("café", " two ", "three");
    }

    @Test
    void textInAnotherCharsetIsRefusedAtItsLine() {
        String topic = kafka.newTopic(1);

        JsonNode problem = api.post(records(topic), "text/plain", "one\n\ncafé\nfour".getBytes(ISO_8859_1))
                .expectProblem(400, "invalid-request", "Line 3", "charset");

        assertThat(problem.get("written").asInt()).isEqualTo(1);
        assertThat(kafka.readValues(topic)).containsExactly("one");
    }

    @Test
    void aBadNdjsonLineSaysWhatWasWrittenBeforeIt() {
        String topic = kafka.newTopic(1);
        String good =
                MANY.stream().map(line -> "{\"value\":\"" + line + "\"}\n").collect(Collectors.joining());

        JsonNode problem = api.post(records(topic), "application/x-ndjson", good + "  \n{oops}\n" + good)
                .expectProblem(400, "invalid-request", "Line 100002");

        assertThat(problem.get("written").asInt()).isEqualTo(MANY.size());
        assertThat(problem.get("writtenIndexes")).hasToString("[{\"from\":0,\"to\":99999}]");
        assertThat(kafka.readValues(topic)).isEqualTo(MANY);
    }

    @Test
    void anEmptyUploadWritesNothing() {
        assertThat(api.post(records(kafka.newTopic(1)), "text/plain", "")
                        .ok()
                        .get("count")
                        .asInt())
                .isZero();
    }

    @Test
    void aClientThatExpectsContinueGetsIt() {
        String topic = kafka.newTopic(1);

        api.send(api.request(records(topic))
                        .expectContinue(true)
                        .header("Content-Type", "text/plain")
                        .POST(HttpRequest.BodyPublishers.ofString("a")))
                .ok();

        assertThat(kafka.readValues(topic)).containsExactly("a");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "?atomic=true"})
    void aBrokenUploadLeavesNoHalfLineAndNoOpenTransaction(String parameters) throws IOException {
        String topic = kafka.newTopic(1);
        try (Socket client = new Socket(api.base().getHost(), api.base().getPort())) {
            client.getOutputStream()
                    .write(Kafka.bytes("POST " + records(topic) + parameters + " HTTP/1.1\r\nHost: localhost\r\n"
                            + "Content-Type: text/plain\r\nContent-Length: 1000\r\n\r\nwhole\nhal"));
            await().atMost(Duration.ofSeconds(30))
                    .until(() -> kafka.endOffsets(topic).containsValue(1L));
        }

        api.post(records(topic), "text/plain", "next").ok();

        List<String> expected = parameters.isEmpty() ? List.of("whole", "next") : List.of("next");
        await().untilAsserted(() -> assertThat(kafka.readValues(topic)).isEqualTo(expected));
    }
}
