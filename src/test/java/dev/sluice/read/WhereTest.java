package dev.sluice.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.testing.EventSource;
import dev.sluice.testing.ServiceTest;
import io.quarkus.test.junit.QuarkusTest;
import java.io.IOException;
import java.net.URLEncoder;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@QuarkusTest
class WhereTest extends ServiceTest {
    private static final List<String> VALUES = List.of(
            "{\"n\":1,\"tags\":[]}",
            "{\"n\":2.5,\"tags\":[\"a\"]}",
            "{\"n\":\"3\"}",
            "no JSON",
            "{}",
            "{\"n\":4,\"tags\":[\"a\"]}");

    /** A tail takes the first on the feed's thread, and the second on a reader's. */
    @ParameterizedTest
    @ValueSource(strings = {"value.n > 2", "value.tags.exists(tag, tag == 'a')"})
    void pagesAndTailsHaveOnlyTheRecordsForWhichItIsTrue(String where) throws IOException {
        String topic = kafka.newTopic(1);
        String search = records(topic) + "?where=" + URLEncoder.encode(where, UTF_8);
        try (EventSource tail = new EventSource(api, search)) {
            for (int round = 0; round < 2; round++) {
                kafka.writeValues(topic, VALUES);
                assertThat(List.of(tail.next(), tail.next()))
                        .extracting(event -> event.data().at("/value/n").asText())
                        .containsExactly("2.5", "4");
            }
        }

        JsonNode first = api.get(search + "&limit=3").ok();
        JsonNode rest =
                api.get(search + "&cursor=" + first.path("cursor").asText()).ok();

        assertThat(first.findValuesAsText("offset")).containsExactly("1", "5", "7");
        assertThat(rest.findValuesAsText("offset")).containsExactly("11");
        api.get(records(topic) + "?where=n%3E1")
                .expectProblem(400, "invalid-request", "where", "column 1", "The variables are");
    }
}
