package dev.sluice.operations;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.broker.BrokerSettings;
import dev.sluice.testing.Api;
import dev.sluice.testing.Brokers;
import dev.sluice.testing.Installed;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.PackagedService;
import dev.sluice.testing.Programs;
import dev.sluice.testing.Reply;
import dev.sluice.testing.Scratch;
import dev.sluice.testing.SelfSigned;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A service that has both a plain port and HTTPS, and clients that want HTTP/2. */
class Http2IT {
    private static final List<String> LINES =
            IntStream.range(0, 200_000).mapToObj(number -> "line " + number).toList();

    private static Kafka kafka;
    private static SelfSigned certificate;
    private static PackagedService service;
    private static Api https;

    @BeforeAll
    static void start() throws Exception {
        kafka = new Kafka(Brokers.sharedAddress());
        certificate = new SelfSigned("ip:127.0.0.1");
        String address = BrokerSettings.freeAddresses(1).get(0);
        service = PackagedService.start(Map.of(
                "kafka.bootstrap.servers", kafka.address(),
                "sluice.application-id", Kafka.uniqueName("app"),
                "quarkus.http.ssl-port", address.split(":")[1],
                "quarkus.tls.key-store.p12.path", certificate.store().toString(),
                "quarkus.tls.key-store.p12.password", SelfSigned.PASSWORD));
        HttpClient client = HttpClient.newBuilder()
                .sslContext(certificate.trustingContext())
                .build();
        https = new Api(URI.create("https://" + address), client, Map.of());
        assertThat(client.send(https.request("/api/me").build(), BodyHandlers.discarding())
                        .version())
                .isEqualTo(HttpClient.Version.HTTP_2);
    }

    @AfterAll
    static void stop() {
        service.close();
        kafka.close();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void curlStoresALargeBody(boolean secure) throws IOException {
        String topic = kafka.newTopic(1);
        Path file = Files.write(Scratch.directory("upload").resolve("lines.txt"), LINES);
        URI records = (secure ? https : service.api()).base().resolve("/api/topics/" + topic + "/records?key=Zo%C3%AB");

        Programs.run(
                        file.getParent(),
                        List.of(
                                Installed.program("curl").toString(),
                                "-sS",
                                "--http2",
                                "--fail-with-body",
                                "--max-time",
                                "30",
                                "--cacert",
                                certificate.pem().toString(),
                                "-H",
                                "Content-Type: text/plain",
                                "-H",
                                "Expect: 100-continue",
                                "--data-binary",
                                "@lines.txt",
                                records.toString()))
                .ok();

        assertThat(kafka.readValues(topic)).isEqualTo(LINES);
    }

    @Test
    void aBodyOfUnknownLengthIsCounted() {
        https.send(https.request("/api/topics")
                        .header("Content-Type", "application/json")
                        .POST(BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(new byte[8 << 20]))))
                .expectProblem(413, "body-too-large", "sluice.http.max-body-size");
    }

    @Test
    void bodiesReachBlockingAndNonBlockingResources() {
        String topic = Kafka.uniqueName("t");
        https.post("/api/topics", Map.of("name", topic)).expect(201);
        kafka.writeValues(topic, List.of("polled"));
        Reply page = https.post("/api/groups/" + topic + "/poll", Map.of("topics", List.of(topic), "wait", 30_000));
        assertThat(page.ok().findValuesAsText("value")).containsExactly("polled");
        https.post(
                        "/api/groups/" + topic + "/leave",
                        Map.of("token", page.json().path("token").asText()))
                .expect(204);
        assertThat(https.delete("/api/topics/" + topic).status()).isEqualTo(204);
    }
}
