package dev.sluice.access;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.testing.RawHttp;
import dev.sluice.testing.Reply;
import dev.sluice.testing.ServiceTest;
import io.quarkus.test.junit.QuarkusTest;
import io.quarkus.test.junit.TestProfile;
import java.io.IOException;
import java.util.Base64;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@QuarkusTest
@TestProfile(Keys.class)
class KeysTest extends ServiceTest {
    @Test
    void aBearerTokenNamesItsKey() {
        assertThat(Keys.as("reader", api).get("/api/me").ok()).hasToString("""
                {"mode":"keys","name":"reader","read":["shop-*","s*"],"write":[],"admin":[],"groups":["shop-*","caisse (é):?"]}""");
    }

    @Test
    void aBasicPasswordDoesWithAnyUser() {
        String pair = Base64.getEncoder().encodeToString(("fluent-bit:writer" + Keys.SUFFIX).getBytes(UTF_8));
        JsonNode me =
                api.withHeader("Authorization", "basic " + pair).get("/api/me").ok();
        assertThat(me.path("name").asText()).isEqualTo("writer");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Bearer",
                "Bearer root",
                "Bearer root" + Keys.SUFFIX + "x",
                "root" + Keys.SUFFIX,
                "Basic !!!",
                "Basic cm9vdDo=",
                "Basic c",
                "Digest root" + Keys.SUFFIX
            })
    void anythingElseIsRefused(String authorization) {
        Reply reply = api.withHeader("Authorization", authorization).get("/api/me");
        reply.expectProblem(401, "unauthenticated", "not known");
        assertThat(reply.text()).doesNotContain(Keys.SUFFIX);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "/api/cluster",
                "/api/nothing",
                "/api/topics/t.js",
                "/topics/t.js",
                "//api/cluster",
                "/%61pi/cluster",
                "/api;a=b/cluster",
                "/api;a=b/topics/t.js",
                "/q/health/../../api/cluster",
                "/q/metrics"
            })
    void everyPathNeedsAKey(String path) throws IOException {
        Reply reply = RawHttp.call(api.base(), "GET " + path, "Host: localhost");
        assertThat(reply.expectProblem(401, "unauthenticated", "Send a key")
                        .path("mode")
                        .asText())
                .isEqualTo("keys");
        assertThat(reply.headers().allValues("WWW-Authenticate")).containsExactly("Bearer realm=\"Sluice\"");
    }

    @Test
    void probesAndTheApiDescriptionNeedNone() {
        api.get("/q/health/live").ok();
        assertThat(api.get("/q/openapi?format=json")
                        .ok()
                        .at("/components/securitySchemes/bearer/scheme")
                        .asText())
                .isEqualTo("bearer");
    }

    @ParameterizedTest
    @ValueSource(strings = {"/", "/console/main.js", "/console/api/call.js", "/console/topics/topic-list.js"})
    void theConsolesFilesNeedNone(String path) {
        assertThat(api.get(path).status()).isEqualTo(200);
    }

    @Test
    void aLargeUploadWithoutAKeyGetsItsAnswer() {
        api.post(records("shop-a"), "text/plain", new byte[20_000_000]).expectProblem(401, "unauthenticated");
    }

    @Test
    void anyHostNameAndOriginMayBringAKey() throws IOException {
        String key = "Authorization: Bearer root" + Keys.SUFFIX;
        RawHttp.call(api.base(), "GET /api/me", "Host: sluice.example", "Origin: https://site.example", key)
                .ok();
    }
}
