package dev.sluice;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Api;
import dev.sluice.testing.Installed;
import dev.sluice.testing.ManualPage;
import dev.sluice.testing.PackagedService;
import java.io.IOException;
import java.util.List;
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
            assertThat(new ManualPage("jobs.md").runExamples(service.api())).isEqualTo(5);
            assertNothingOfDevModesExample(service);
        }
    }

    private static void assertNothingOfDevModesExample(PackagedService service) {
        Api api = service.api();
        api.post("/users", "{\"id\":1}").expectProblem(404, "not-found");
        for (String listing : List.of("/api/topics", "/q/health", "/q/metrics")) {
            assertThat(api.get(listing).text()).as(listing).doesNotContain("users");
        }
        assertThat(api.get("/api/groups").ok().toString()).doesNotContain("sluice-channels");
        assertThat(api.get("/q/openapi").text()).contains("/api/topics").doesNotContain("/users");
        assertThat(service.log()).doesNotContain("users-in", "users-out", "SRMSG");
    }
}
