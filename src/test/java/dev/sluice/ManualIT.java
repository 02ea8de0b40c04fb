package dev.sluice;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.testing.DevMode;
import dev.sluice.testing.Installed;
import dev.sluice.testing.ManualPage;
import dev.sluice.testing.PackagedService;
import dev.sluice.testing.RawHttp;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Follows the manual as a new user would. */
class ManualIT {
    @BeforeEach
    void needsTheToolsOfTheExamples() {
        Stream.of("curl", "jq").forEach(Installed::program);
    }

    @Test
    void everyTaskOfTheJavaClientHasItsCall() throws IOException {
        try (PackagedService service = PackagedService.start(Map.of("quarkus.profile", "standalone"))) {
            assertThat(new ManualPage("from-the-java-client.md").runExamples(service.api()))
                    .isGreaterThan(10);
            assertThat(new ManualPage("pipelines.md").runExamples(service.api()))
                    .isEqualTo(2);
        }
    }

    @Test
    void aSerdeAPartitionerAndAnInterceptorAreAddedUnderLiveCoding() throws IOException {
        ManualPage page = new ManualPage("extending.md");
        try (DevMode dev = new DevMode().start()) {
            assertThat(new ManualPage("formats.md").runExamples(dev.api())).isEqualTo(1);
            // Dev mode's server starts in another way than the jar's.
            RawHttp.call(dev.api().base(), "GET /api/topics/users/records?key=100%", "Host: localhost")
                    .expectProblem(400, "invalid-request", "%25");

            for (String source : page.blocks("java")) {
                dev.write(source.lines().findFirst().orElseThrow().substring("// ".length()), source);
            }
            dev.edit(
                    "src/main/resources/application.properties",
                    settings -> settings + page.blocks("properties").get(0));
            await().atMost(Duration.ofMinutes(2))
                    .pollInterval(Duration.ofMillis(500))
                    .ignoreException(UncheckedIOException.class)
                    .untilAsserted(() -> dev.api().get("/api/topics/points").ok());

            assertThat(page.runExamples(dev.api())).isEqualTo(1);
        }
    }
}
