package dev.sluice.operations;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.testing.Kafka;
import dev.sluice.testing.RawHttp;
import dev.sluice.testing.ServiceTest;
import io.quarkus.test.junit.QuarkusTest;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

@QuarkusTest
class MetricsTest extends ServiceTest {
    @Test
    void requestsAreCountedByRouteAndStatus() {
        api.post(records(kafka.newTopic(1)), "text/plain", "line").ok();
        await().untilAsserted(() -> assertThat(api.get("/q/metrics").text().lines())
                .anyMatch(line -> line.startsWith("http_server_requests_seconds_count")
                        && line.contains("method=\"POST\"")
                        && line.contains("status=\"200\"")
                        && line.contains("uri=\"/api/topics/{topic}/records\"")));
    }

    @Test
    void callersCannotMakeUpLabels() throws IOException {
        String topic = kafka.newTopic(Kafka.uniqueName("madeup"), 1, Map.of());
        api.post(records(topic), "text/plain", "line").ok();
        api.get(records(topic)).ok();
        api.post("/api/groups/madeup/poll", Map.of("topics", List.of(topic), "wait", 30_000))
                .ok();
        api.get("/api/madeup");
        api.get("/madeup/");
        api.get("/q/health/group/madeup");
        api.get("/api/pipelines/madeup/counts/madeup");
        api.get("/api/me;madeup=1");
        api.get("/madeup/../api/me");
        api.withHeader("Origin", "null").get("/api/topics/madeup");
        api.send("madeup", "/api/me", "");
        try (RawHttp abandoned = new RawHttp(api.base())) {
            abandoned
                    .head("POST /api/madeup", "Host: localhost", "Content-Length: 9", "Expect: 100-continue")
                    .reply();
        }

        await().during(Duration.ofMillis(500))
                .untilAsserted(
                        () -> assertThat(api.get("/q/metrics").text().lines().filter(line -> line.contains("madeup")))
                                .isEmpty());
    }
}
