package dev.sluice.access;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Api;
import dev.sluice.testing.Brokers;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.PackagedService;
import dev.sluice.testing.RawHttp;
import dev.sluice.testing.Reply;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.jose4j.lang.JoseException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class OidcIT {
    private static Issuer issuer;
    private static PackagedService service;
    private static Reply whileTheIssuerWasDown;

    @BeforeAll
    static void startBeforeTheIssuer() throws IOException, JoseException {
        issuer = new Issuer();
        issuer.setDown(true);
        service = PackagedService.start(Map.of(
                "kafka.bootstrap.servers",
                Brokers.sharedAddress(),
                "sluice.application-id",
                Kafka.uniqueName("oidc"),
                "sluice.auth.mode",
                "oidc",
                "quarkus.oidc.auth-server-url",
                issuer.url(),
                "quarkus.oidc.token.audience",
                Issuer.AUDIENCE,
                "sluice.auth.roles.analyst.read",
                "shop-*",
                "sluice.auth.roles.clerk.read",
                "stock",
                "sluice.auth.roles.clerk.groups",
                "till-*",
                "sluice.auth.roles.clerk.write",
                "shop-*"));
        whileTheIssuerWasDown = bearing(issuer.token(Map.of())).get("/api/me");
        issuer.setDown(false);
    }

    @AfterAll
    static void stop() {
        service.close();
        issuer.close();
    }

    @Test
    void anIssuerThatIsDownIsNotTheCallersFault() {
        whileTheIssuerWasDown.expectProblem(503, "issuer-unavailable", "OIDC issuer");
    }

    @Test
    void rolesAddUpToGrants() throws JoseException {
        String token = issuer.token(Map.of("groups", List.of("clerk", "analyst", "unmapped")));
        assertThat(bearing(token).get("/api/me").ok()).hasToString("""
                {"mode":"oidc","name":"ada","read":["shop-*","stock"],"write":["shop-*"],"admin":[],"groups":["till-*"]}""");
    }

    @Test
    void keycloaksRealmRolesCount() throws JoseException {
        String token = issuer.token(Map.of("realm_access", Map.of("roles", List.of("analyst"))));
        assertThat(bearing(token).get("/api/me").ok().path("read")).hasToString("[\"shop-*\"]");
    }

    @Test
    void aTokenWithoutRolesHasNoGrants() throws JoseException {
        assertThat(bearing(issuer.token(Map.of())).get("/api/me").ok().path("read"))
                .isEmpty();
    }

    @Test
    void badTokensAreRefusedQuietly() throws IOException, JoseException {
        String logBefore = service.log();
        List<String> tokens = new ArrayList<>(List.of("opaque", "a.b.c", "e30.e30."));
        tokens.add(issuer.token(Map.of("exp", Instant.now().getEpochSecond() - 600)));
        tokens.add(issuer.token(Map.of("aud", "another-service")));
        tokens.add(issuer.token(Map.of("iss", "http://127.0.0.1:1")));
        try (Issuer forger = new Issuer()) {
            tokens.add(forger.token(Map.of("iss", issuer.url())));
        }
        for (String token : tokens) {
            bearing(token).get("/api/me").expectProblem(401, "unauthenticated", "The token");
        }
        service.api().get("/api/cluster").expectProblem(401, "unauthenticated", "Send an access token");
        assertThat(service.log()).isEqualTo(logBefore);
    }

    @Test
    void damagedTokensAreRefused() throws JoseException {
        String good = issuer.token(Map.of());
        Random random = new Random(7);
        for (int round = 0; round < 200; round++) {
            // The last character has spare bits, which a decoder ignores.
            int place = random.nextInt(good.length() - 2);
            String damaged = random.nextBoolean()
                    ? good.substring(0, place + 1)
                    : good.substring(0, place) + "A.x_9e".charAt(random.nextInt(6)) + good.substring(place);
            bearing(damaged).get("/api/me").expectProblem(401, "unauthenticated");
        }
    }

    @Test
    void rolesDecideWhatMayBeWritten() throws JoseException {
        try (Kafka kafka = new Kafka(Brokers.sharedAddress())) {
            String topic = kafka.newTopic(Kafka.uniqueName("shop"), 1, Map.of());
            String records = "/api/topics/" + topic + "/records";
            bearing(issuer.token(Map.of("groups", List.of("analyst"))))
                    .post(records, "text/plain", "refused")
                    .expectProblem(403, "forbidden", "ada", "write", topic);
            bearing(issuer.token(Map.of("groups", List.of("clerk"))))
                    .post(records, "text/plain", "taken")
                    .ok();
            assertThat(kafka.readValues(topic)).containsExactly("taken");
        }
    }

    @Test
    void aTailEndsWithItsToken() throws IOException, JoseException {
        try (Kafka kafka = new Kafka(Brokers.sharedAddress());
                RawHttp tail = new RawHttp(service.api().base())) {
            String topic = kafka.newTopic(Kafka.uniqueName("shop"), 1, Map.of());
            long expiry = Instant.now().getEpochSecond() + 6;
            tail.head(
                    "GET /api/topics/" + topic + "/records",
                    "Host: localhost",
                    "Accept: text/event-stream",
                    "Authorization: Bearer " + issuer.token(Map.of("groups", List.of("analyst"), "exp", expiry)));
            assertThat(tail.reply().status()).isEqualTo(200);
            Assertions.assertTimeoutPreemptively(Duration.ofMinutes(1), tail::rest);
            assertThat(Instant.now().getEpochSecond()).isGreaterThanOrEqualTo(expiry - 1);
        }
    }

    private static Api bearing(String token) {
        return service.api().withHeader("Authorization", "Bearer " + token);
    }
}
