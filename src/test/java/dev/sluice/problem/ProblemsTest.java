package dev.sluice.problem;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.ServiceTest;
import io.quarkus.test.junit.QuarkusTest;
import org.junit.jupiter.api.Test;

@QuarkusTest
class ProblemsTest extends ServiceTest {
    @Test
    void anUnknownPathIsAProblem() {
        api.get("/api/nothing").expectProblem(404, "not-found", "/api/nothing");
    }

    @Test
    void readinessNamesTheCluster() {
        assertThat(api.get("/q/health/ready").ok().findValuesAsText("name")).contains("kafka");
    }
}
