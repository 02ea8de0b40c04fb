package dev.sluice.operations;

import dev.sluice.testing.RawHttp;
import dev.sluice.testing.ServiceTest;
import io.quarkus.test.junit.QuarkusTest;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.http.HttpRequest.BodyPublishers;
import org.junit.jupiter.api.Test;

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

    @Test
    void aBodyOfUnknownLengthIsCounted() {
        api.send(api.request("/api/topics")
                        .header("Content-Type", "application/json")
                        .POST(BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(LARGE))))
                .expectProblem(413, "body-too-large", "sluice.http.max-body-size");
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
