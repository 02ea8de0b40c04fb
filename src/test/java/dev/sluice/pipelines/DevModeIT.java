package dev.sluice.pipelines;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.testing.DevMode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("long")
class DevModeIT {
    private static final String INPUT = "/api/topics/streams-plaintext-input/records";

    /** With a session this long, the test ends only if the old threads leave their group at the reload. */
    @Test
    void countsGoOnAfterASourceFileIsEdited() throws IOException {
        try (DevMode dev = new DevMode().start("kafka-streams.session.timeout.ms=290000")) {

            dev.api().post(INPUT, "text/plain", "to be or not to be").ok();
            new Counts(dev.api(), "word-count").awaitExactly(Map.of("to", 2L, "be", 2L, "or", 1L, "not", 1L));

            dev.edit(
                    "src/main/java/dev/sluice/pipelines/definition/Pipelines.java",
                    source -> source.replace("There is no pipeline", "Edited: no pipeline"));
            await().atMost(Counts.PATIENCE)
                    .pollInterval(Duration.ofMillis(500))
                    .ignoreException(UncheckedIOException.class)
                    .until(() -> dev.api().get("/api/pipelines/none").text().contains("Edited"));

            dev.api().post(INPUT, "text/plain", "Be").ok();
            new Counts(dev.api(), "word-count").awaitExactly(Map.of("to", 2L, "be", 3L, "or", 1L, "not", 1L));
            assertThat(dev.api().get("/api/pipelines").ok().path("pipelines"))
                    .extracting(view -> view.path("name").asText())
                    .containsExactly("line-split", "pipe", "word-count");
            assertThat(dev.log()).containsOnlyOnce("Started a local Kafka broker");
        }
    }
}
