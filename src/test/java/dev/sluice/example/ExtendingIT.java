package dev.sluice.example;

import static dev.sluice.testing.Kafka.bytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.testing.Api;
import dev.sluice.testing.DevMode;
import dev.sluice.testing.Installed;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.ManualPage;
import dev.sluice.testing.RawHttp;
import dev.sluice.testing.Reply;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.SerializationUtils;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Follows docs/extending.md under live coding, and then looks at what a developer's channels and resources get. */
class ExtendingIT {
    private static final String SETTINGS = "src/main/resources/application.properties";
    private static final String FAILING_RESOURCE = """
            package com.example;

            import jakarta.ws.rs.*;
            import jakarta.ws.rs.core.Response;

            @Path("/api/failures/{status}")
            public class Failures {
                @GET
                public String fail(int status) {
                    if (status == 500) {
                        throw new IllegalStateException("The shelf is empty");
                    }
                    throw new WebApplicationException(Response.status(status).header("X-Shelf", "3").build());
                }
            }
            """;
    /** It is one letter from a key of Kafka's. */
    private static final String PLUG_IN_SETTING = "mp.messaging.outgoing.orders-out.client.ip=a\n";

    private static DevMode dev;
    private static Api api;
    private static Kafka kafka;
    private static String logOfTheManual;

    @BeforeAll
    static void followThePage() throws IOException {
        Stream.of("curl", "jq").forEach(Installed::program);
        dev = new DevMode();
        api = dev.start().api();
        kafka = new Kafka(Pattern.compile("local Kafka broker at (\\S+),")
                .matcher(dev.log())
                .results()
                .findFirst()
                .orElseThrow()
                .group(1));
        assertThat(new ManualPage("formats.md").runExamples(api)).isEqualTo(1);
        patiently().untilAsserted(() -> api.get("/users/1").ok());

        ManualPage page = new ManualPage("extending.md");
        for (String source : page.blocks("java")) {
            addOrFind(source);
        }
        dev.write("src/main/java/com/example/Failures.java", FAILING_RESOURCE);
        dev.edit(SETTINGS, settings -> settings + missingFrom(settings, page.blocks("properties")) + PLUG_IN_SETTING);
        patiently().untilAsserted(() -> api.get("/api/topics/points").ok());

        assertThat(page.runExamples(api)).isEqualTo(page.blocks("text").size());
        logOfTheManual = dev.log();
    }

    /** A block starts with its file's name. One from a file that ships is an excerpt. */
    private static void addOrFind(String block) throws IOException {
        String[] nameAndCode = block.substring("// ".length()).split("\n", 2);
        if (Files.exists(Path.of(nameAndCode[0]))) {
            assertThat(Files.readString(Path.of(nameAndCode[0]))).containsIgnoringWhitespaces(nameAndCode[1]);
        } else {
            dev.write(nameAndCode[0], block);
        }
    }

    private static String missingFrom(String settings, List<String> blocks) {
        assertThat(settings).as("the example's settings").contains(blocks.get(0));
        return String.join("", blocks.subList(1, blocks.size()));
    }

    private static ConditionFactory patiently() {
        return await().atMost(Duration.ofMinutes(2))
                .pollInterval(Duration.ofMillis(250))
                .ignoreException(UncheckedIOException.class);
    }

    @AfterAll
    static void stop() {
        if (kafka != null) {
            kafka.close();
        }
        if (dev != null) {
            dev.close();
        }
    }

    @Test
    void aUserIsSerializedPlacedInterceptedAndReceived() {
        String json = "{\"id\":302,\"name\":\"Zoë\",\"birthDay\":\"1990-02-28\"}";

        assertThat(api.post("/users", json).status()).isEqualTo(204);

        byte[] expected = SerializationUtils.serialize(new User(302, "Zoë", LocalDate.of(1990, 2, 28)));
        assertThat(kafka.read("users"))
                .filteredOn(record -> Arrays.equals(record.value(), expected))
                .singleElement()
                .satisfies(record -> {
                    assertThat(record.partition()).isEqualTo(2);
                    assertThat(record.headers().lastHeader("user-id").value()).isEqualTo(bytes("302"));
                });
        patiently().untilAsserted(() -> assertThat(api.get("/users/302").ok()).hasToString(json));
    }

    @Test
    void theExampleGoesOnAfterRecordsThatAreNoUsers() {
        kafka.write(Stream.of(bytes("junk"), null, SerializationUtils.serialize(new User(303, "a", LocalDate.EPOCH)))
                .map(value -> new ProducerRecord<>("users", 0, (byte[]) null, value))
                .toList());

        patiently().untilAsserted(() -> api.get("/users/303").ok());
        api.get("/q/health/ready").ok();
    }

    @Test
    void aChannelWithoutAGroupDoesNotJoinThePipelines() {
        assertThat(kafka.companion()
                        .consumerGroups()
                        .describe("sluice-channels")
                        .members())
                .map(member -> member.clientId())
                .contains("kafka-consumer-users-in", "kafka-consumer-orders-in");
    }

    @Test
    void onlyTheDevelopersChannelsAreInTheProbes() {
        for (String probe : List.of("started", "live", "ready")) {
            patiently().untilAsserted(() -> {
                JsonNode checks = api.get("/q/health/" + probe).ok().get("checks");
                assertThat(checks)
                        .filteredOn(check -> check.get("name").asText().startsWith("SmallRye Reactive Messaging"))
                        .singleElement()
                        .satisfies(check -> assertThat(check.get("data").fieldNames())
                                .toIterable()
                                .containsExactlyInAnyOrder("users-in", "users-out", "orders-in", "orders-out"));
            });
        }
    }

    @Test
    void onlyTheDevelopersChannelsHaveMessagingMetrics() {
        assertThat(api.metric("quarkus_messaging_message_count_total{channel=\"orders-out\""))
                .isPositive();
        assertThat(api.metric("quarkus_messaging_message_acks_total{channel=\"orders-in\""))
                .isPositive();
        assertThat(api.get("/q/metrics").text())
                .doesNotContain("channel=\"batches", "channel=\"records", "channel=\"listener", "channel=\"dead");
    }

    @Test
    void theirClientsHaveKafkasMetrics() {
        assertThat(api.get("/q/metrics").text())
                .contains("kafka_producer_record_send_total{client_id=\"kafka-producer-orders-out\"")
                .contains("records_consumed_total{client_id=\"kafka-consumer-orders-in\"");
    }

    @Test
    void onlyTheDevelopersChannelsAreAnnounced() {
        assertThat(logOfTheManual)
                .contains("Configured topics for channel 'orders-in'", "Kafka producer kafka-producer-orders-out")
                .doesNotContain("channel 'listener'", "consumer sluice-listener", "kafka-producer-records")
                .doesNotContain(" ERROR ", "already registered", "UNKNOWN_TOPIC")
                .containsOnlyOnce("client.ip looks like a misspelling");
    }

    @Test
    void onlySluicesOwnJsonIsStrict() {
        kafka.writeValues("orders", List.of("{\"item\":\"rope\",\"quantity\":2.0,\"note\":\"unknown\"}"));

        patiently().untilAsserted(() -> assertThat(api.get("/orders").text()).contains("rope"));
        assertThat(api.post("/users", "{\"id\":304.0,\"note\":1,\"note\":2}").status())
                .isEqualTo(204);
        api.post("/api/topics", "{\"name\":\"strict\",\"note\":1}").expectProblem(400, "invalid-request", "note");
    }

    @Test
    void aResourceAnswersFailuresAsQuarkusDoes() {
        for (int status : List.of(307, 409, 503)) {
            Reply reply = api.get("/api/failures/" + status);
            assertThat(reply.status()).isEqualTo(status);
            assertThat(reply.headers().firstValue("X-Shelf")).hasValue("3");
        }
        assertThat(api.get("/api/failures/500").expect(500).toString()).contains("The shelf is empty");
        assertThat(api.post("/users", "{\"id\":\"seven\"}").expect(400).get("attributeName"))
                .hasToString("\"id\"");
    }

    /** Dev mode's server starts in another way than the jar's. */
    @Test
    void aStrayPercentSignIsAProblem() throws IOException {
        RawHttp.call(api.base(), "GET /api/topics/users/records?key=100%", "Host: localhost")
                .expectProblem(400, "invalid-request", "%25");
    }
}
