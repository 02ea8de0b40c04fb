package dev.sluice.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Reply;
import dev.sluice.testing.ServiceTest;
import io.quarkus.test.junit.QuarkusTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@QuarkusTest
class ConsoleHeadersTest extends ServiceTest {
    @ParameterizedTest
    @ValueSource(strings = {"/", "/index.html", "/console/main.js", "/console/icon.svg"})
    void consoleFilesHaveAStrictPolicyAndAreRevalidated(String path) {
        Reply file = api.get(path);

        assertThat(file.status()).isEqualTo(200);
        assertThat(file.headers().allValues("Cache-Control")).containsExactly("no-cache");
        assertThat(file.headers().firstValue("Content-Security-Policy").orElseThrow())
                .contains("default-src 'none'", "frame-ancestors 'none'")
                .doesNotContain("unsafe", "http");
    }

    @Test
    void swaggerUiKeepsItsInlineScript() {
        Reply page = api.get("/q/swagger-ui/index.html");

        assertThat(page.status()).isEqualTo(200);
        assertThat(page.headers().firstValue("Content-Security-Policy")).isEmpty();
    }
}
