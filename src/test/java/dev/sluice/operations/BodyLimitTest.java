package dev.sluice.operations;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Api;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.RawHttp;
import dev.sluice.testing.Reply;
import dev.sluice.testing.ServiceTest;
import io.quarkus.test.junit.QuarkusTest;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@QuarkusTest
class BodyLimitTest extends ServiceTest {
    private static final byte[] LARGE = new byte[8 << 20];

    @Test
    void aDeclaredLengthIsRefusedBeforeTheBodyIsSent() throws IOException {
        RawHttp.call(
                        api.base(),
                        "POST /api/topics",
                        "Host: localhost",
                        "Content-Length: 5000000000",
                        "Expect: 100-continue")
                .expectProblem(413, "body-too-large", "1048576 bytes", "sluice.http.max-body-size");
    }

    @Test
    void aClientThatSendsEverythingFirstGetsTheAnswer() {
        api.post("/api/topics", "application/json", LARGE).expectProblem(413, "body-too-large");
        api.get("/api/me").ok();
    }

    @ParameterizedTest
    @EnumSource(HttpClient.Version.class)
    void aBodyOfUnknownLengthIsCounted(HttpClient.Version version) {
        Api client =
                new Api(api.base(), HttpClient.newBuilder().version(version).build(), Map.of());
        client.get("/api/me").ok();
        client.send(client.request("/api/topics")
                        .header("Content-Type", "application/json")
                        .POST(BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(LARGE))))
                .expectProblem(413, "body-too-large", "sluice.http.max-body-size");
    }

    @Test
    void http2BodiesReachBlockingAndNonBlockingResources() {
        Api client = new Api(api.base(), HttpClient.newHttpClient(), Map.of());
        for (String topic : List.of(Kafka.uniqueName("upgrading"), Kafka.uniqueName("upgraded"))) {
            client.post("/api/topics", Map.of("name", topic)).expect(201);
            kafka.writeValues(topic, List.of("polled"));
            Reply page =
                    client.post("/api/groups/" + topic + "/poll", Map.of("topics", List.of(topic), "wait", 30_000));
            assertThat(page.ok().findValuesAsText("value")).containsExactly("polled");
            String token = page.json().path("token").asText();
            client.post("/api/groups/" + topic + "/leave", Map.of("token", token))
                    .expect(204);
            assertThat(client.delete("/api/topics/" + topic).status()).isEqualTo(204);
        }
    }

    @Test
    void aLargeUploadOfAnUnknownTypeGetsItsAnswer() {
        api.post(records(kafka.newTopic(1)), "image/png", LARGE).expectProblem(415, "unsupported-media-type");
    }

    @Test
    void finishedBodiesGiveTheirMemoryBack() {
        for (int round = 0; round < 40; round++) {
            api.post("/api/nothing", "application/json", new byte[1 << 20]).expectProblem(404, "not-found");
        }
    }
}
