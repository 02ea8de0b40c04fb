package dev.sluice.operations;

import static org.apache.kafka.common.acl.AclOperation.DESCRIBE;
import static org.apache.kafka.common.acl.AclOperation.DESCRIBE_CONFIGS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.util.concurrent.Futures;
import dev.sluice.access.Keys;
import dev.sluice.testing.Api;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.PackagedService;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** TLS, SCRAM and ACLs, with the settings and the rules that docs/security.md gives. */
@Tag("long")
class SecuredKafkaIT {
    private static SecuredBroker broker;
    private static PackagedService service;
    private static Api api;

    @BeforeAll
    static void start() throws IOException {
        broker = new SecuredBroker();
        broker.allowWhatIsDocumented();
        broker.allow(ResourceType.TOPIC, "visible-", DESCRIBE, DESCRIBE_CONFIGS);
        Map<String, String> settings = new HashMap<>(new Keys().getConfigOverrides());
        settings.putAll(broker.clientSettings());
        service = PackagedService.start(settings);
        api = Keys.as("root", service.api());
    }

    @AfterAll
    static void stop() {
        service.close();
        broker.close();
    }

    @Test
    void oneSetOfSettingsReachesEveryClient() throws IOException {
        new Tour(api, broker.kafka()).take();
        var replicas = broker.kafka()
                .admin()
                .describeConsumerGroups(List.of("sluice-internal-replicas"))
                .all();
        assertThat(Futures.getUnchecked(replicas).values())
                .allMatch(group -> group.members().size() == 1);
        assertThat(service.log()).doesNotContain(SecuredBroker.PASSWORD, Keys.SUFFIX);
    }

    @ParameterizedTest
    @CsvSource({"hidden, ''", "visible, ''", "visible, ?atomic=true"})
    void aRefusedWriteLeavesTheProducerUsable(String stem, String query) {
        String refused = newTopic(stem);
        String allowed = newTopic("shop");
        api.post(records(allowed) + query, "text/plain", "before").ok();

        api.post(records(refused) + query, "text/plain", "never").expectProblem(403, "broker-refused", refused);

        api.post(records(allowed) + query, "text/plain", "after").ok();
        assertThat(broker.kafka().readValues(allowed)).containsExactly("before", "after");
        assertThat(broker.kafka().readValues(refused)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"hidden", "visible"})
    void aRefusedReadLeavesTheReadersUsable(String stem) {
        String refused = newTopic(stem);
        String allowed = newTopic("shop");
        List.of(refused, allowed).forEach(topic -> broker.kafka().writeValues(topic, List.of(topic)));

        api.get(records(refused)).expectProblem(403, "broker-refused", refused);
        api.post("/api/groups/shop-" + refused + "/poll", Map.of("topics", List.of(refused), "wait", 30_000))
                .expectProblem(403, "broker-refused");
        api.delete("/api/topics/" + refused).expectProblem(403, "broker-refused", refused);

        assertThat(api.get(records(allowed)).ok().findValuesAsText("value")).containsExactly(allowed);
    }

    @Test
    void aRefusedGroupIsNamed() {
        api.post("/api/groups/hidden/poll", Map.of("topics", List.of(newTopic("shop")), "wait", 30_000))
                .expectProblem(403, "broker-refused", "group \"hidden\"");
    }

    @Test
    void aWrongPasswordIsNamedByReadinessAndStopsNothing() {
        Map<String, String> settings = new HashMap<>(broker.clientSettings());
        settings.putAll(Tour.SETTINGS);
        settings.compute("kafka.sasl.jaas.config", (name, jaas) -> jaas.replace(SecuredBroker.PASSWORD, "mistyped"));
        try (PackagedService locked =
                PackagedService.launch(PackagedService.QUICK_JVM, settings).awaitLive()) {
            await().atMost(Duration.ofSeconds(60))
                    .untilAsserted(() -> assertThat(locked.api()
                                    .get("/q/health/ready")
                                    .expect(503)
                                    .toString())
                            .contains("cannot sign in to Kafka"));
            locked.api().get("/q/health/started").ok();
            locked.api().get("/q/health/live").ok();
            assertThat(locked.log()).doesNotContain("mistyped");
        }
    }

    private static String newTopic(String stem) {
        return broker.kafka().newTopic(Kafka.uniqueName(stem), 1, Map.of());
    }

    private static String records(String topic) {
        return "/api/topics/" + topic + "/records";
    }
}
