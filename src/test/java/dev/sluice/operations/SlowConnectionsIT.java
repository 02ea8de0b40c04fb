package dev.sluice.operations;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.sluice.testing.Brokers;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.PackagedService;
import dev.sluice.testing.RawHttp;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class SlowConnectionsIT {
    private static PackagedService service;

    @BeforeAll
    static void start() {
        service = PackagedService.start(Map.of(
                "kafka.bootstrap.servers",
                Brokers.sharedAddress(),
                "sluice.application-id",
                Kafka.uniqueName("slow"),
                "sluice.http.request-timeout",
                "2s",
                "sluice.http.body-timeout",
                "1s"));
    }

    @AfterAll
    static void stop() {
        service.close();
    }

    @Test
    void aSilentConnectionIsClosed() throws IOException {
        try (RawHttp connection = connect()) {
            assertThat(connection.rest()).isEmpty();
        }
    }

    @Test
    void aHeadThatNeverEndsIsCut() throws IOException {
        try (RawHttp connection = connect().write("GET /api/me HTTP/1.1\r\nPadding: ")) {
            awaitCut(connection);
        }
    }

    @Test
    void aSlowBodyIsRefusedAndThenCut() throws IOException {
        try (RawHttp connection = connect().head("POST /api/topics", "Host: localhost", "Content-Length: 100000")) {
            connection.write("{").reply().expectProblem(408, "request-timeout", "sluice.http.body-timeout");
            awaitCut(connection);
        }
    }

    @Test
    void tailsLongPollsAndSlowUploadsOutlastTheTimeouts() throws IOException {
        String records;
        try (Kafka kafka = new Kafka(Brokers.sharedAddress())) {
            records = "/api/topics/" + kafka.newTopic(1) + "/records";
        }
        try (RawHttp tail = connect();
                RawHttp upload = connect()) {
            tail.head("GET " + records, "Host: localhost", "Accept: text/event-stream");
            upload.head("POST " + records, "Host: localhost", "Content-Type: text/plain", "Content-Length: 7")
                    .write("pat");

            RawHttp.call(service.api().base(), "GET " + records + "?wait=4000", "Host: localhost")
                    .ok();

            assertThat(upload.write("ient").reply().ok().path("count").asInt()).isOne();
            assertThat(tail.lineWith("value")).contains("patient");
        }
    }

    private static RawHttp connect() throws IOException {
        return new RawHttp(service.api().base());
    }

    /** Sends a byte now and then, until that fails. */
    private static void awaitCut(RawHttp connection) {
        await().atMost(Duration.ofSeconds(60))
                .untilAsserted(
                        () -> assertThatThrownBy(() -> connection.write(" ")).isInstanceOf(IOException.class));
    }
}
