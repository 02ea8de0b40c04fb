package dev.sluice.access;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.RawHttp;
import dev.sluice.testing.ServiceTest;
import io.quarkus.test.junit.QuarkusTest;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@QuarkusTest
class BrowserGuardTest extends ServiceTest {
    @Test
    void withoutAModeAnyoneMayDoAnything() {
        assertThat(api.get("/api/me").ok()).hasToString("""
                {"mode":"none","name":"anonymous","read":["*"],"write":["*"],"admin":["*"],"groups":["*"]}""");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"localhost:8080", "LOCALHOST", "127.0.0.1:1", "127.0.0.2", "[::1]:8080", "sluice.localhost"})
    void loopbacksOwnNamesPass(String host) throws IOException {
        RawHttp.call(api.base(), "GET /api/me", "Host: " + host).ok();
    }

    @ParameterizedTest
    @ValueSource(strings = {"rebound.example", "localhost.example:8080", "127.0.0.1.example", "notlocalhost"})
    void anotherHostNameIsRefused(String host) throws IOException {
        RawHttp.call(api.base(), "GET /api/me", "Host: " + host, "Sec-Fetch-Site: same-origin")
                .expectProblem(403, "forbidden", "sluice.auth.allowed-hosts");
    }

    @ParameterizedTest
    @ValueSource(strings = {"https://site.example", "null", "http://localhost:1", "http://localhost"})
    void anotherOriginIsRefused(String origin) {
        api.withHeader("Origin", origin)
                .post(records("t"), "text/plain", "line")
                .expectProblem(403, "forbidden", "another origin");
    }

    @ParameterizedTest
    @ValueSource(strings = {"cross-site", "same-site"})
    void anotherSiteCannotEmbedAnAnswer(String site) {
        api.withHeader("Sec-Fetch-Site", site).get("/api/cluster").expectProblem(403, "forbidden", "another origin");
    }

    @Test
    void theServicesOwnPagesPass() {
        api.withHeader("Origin", "http://" + api.base().getAuthority())
                .get("/api/me")
                .ok();
        api.withHeader("Sec-Fetch-Site", "same-origin").get("/api/me").ok();
        api.withHeader("Sec-Fetch-Site", "none").get("/api/me").ok();
    }
}
