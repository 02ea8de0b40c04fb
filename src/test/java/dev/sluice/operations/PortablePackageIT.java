package dev.sluice.operations;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.testing.Api;
import dev.sluice.testing.PackagedService;
import dev.sluice.testing.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The README's example, on a copy of the package in an empty folder. */
class PortablePackageIT {
    @Test
    void aCopyCountsWordsAndLogsNoTrouble() throws IOException {
        Path original = PackagedService.RUNNER.getParent();
        Path copy = Scratch.directory("copy").resolve("sluice");
        try (Stream<Path> files = Files.walk(original)) {
            for (Path file : files.toList()) {
                Files.copy(file, copy.resolve(original.relativize(file)));
            }
        }
        Path runner = copy.resolve("quarkus-run.jar");

        try (PackagedService service = PackagedService.launch(
                        runner, PackagedService.QUICK_JVM, Map.of("quarkus.profile", "standalone"))
                .awaitReady()) {
            Api api = service.api();
            api.post("/api/topics/streams-plaintext-input/records", "text/plain", "To be, or not to be\nTo sleep")
                    .ok();

            await().atMost(Duration.ofSeconds(90))
                    .untilAsserted(() -> assertThat(api.get("/api/pipelines/word-count/counts?top=2")
                                    .ok())
                            .hasToString("""
                            {"counts":[{"word":"to","count":3},{"word":"be","count":2}]}"""));
            assertThat(service.process().children().flatMap(broker -> broker.info().commandLine().stream()))
                    .singleElement()
                    .asString()
                    .contains(copy.resolve("broker").toString());
            service.stop();
            assertThat(service.log()).doesNotContain("ERROR", "sleep");
        }
    }
}
