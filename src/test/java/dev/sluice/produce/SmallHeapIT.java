package dev.sluice.produce;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterators;
import dev.sluice.testing.Brokers;
import dev.sluice.testing.EventSource;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.PackagedService;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.SequenceInputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** What the packaged service must take with a heap of 256 MB. */
class SmallHeapIT {
    private static Kafka kafka;
    private static PackagedService service;

    @BeforeAll
    static void start() {
        kafka = new Kafka(Brokers.sharedAddress());
        service = PackagedService.launch(
                        List.of("-Xmx256m", "-XX:+ExitOnOutOfMemoryError"),
                        Map.of(
                                "kafka.bootstrap.servers",
                                kafka.address(),
                                "sluice.application-id",
                                Kafka.uniqueName("heap")))
                .awaitReady();
    }

    @AfterAll
    static void stop() {
        service.close();
        kafka.close();
    }

    @Test
    void anUploadOfOneGigabyte() {
        String topic = kafka.newTopic(4);
        byte[] mebibyte = Kafka.bytes(("x".repeat(511) + "\n").repeat(2_048));

        JsonNode reply = service.api()
                .send(service.api()
                        .request("/api/topics/" + topic + "/records")
                        .header("Content-Type", "text/plain")
                        .POST(HttpRequest.BodyPublishers.ofInputStream(() -> new SequenceInputStream(
                                Iterators.asEnumeration(Stream.generate(() -> new ByteArrayInputStream(mebibyte))
                                        .limit(1_024)
                                        .iterator())))))
                .ok();

        assertThat(reply.get("count").asLong()).isEqualTo(2_048 * 1_024);
        assertThat(kafka.endOffsets(topic).values().stream()
                        .mapToLong(end -> end)
                        .sum())
                .isEqualTo(2_048 * 1_024);
        assertThat(service.api().delete("/api/topics/" + topic).status()).isEqualTo(204);
    }

    @Test
    void manyLargeBodiesAtOnce() {
        String topic = kafka.newTopic(4);
        String body =
                "{\"records\":[" + ("{\"value\":\"" + "x".repeat(140) + "\"},").repeat(99_999) + "{\"value\":1}]}";

        List<Integer> statuses = Stream.generate(() -> CompletableFuture.supplyAsync(
                        () -> service.api()
                                .post("/api/topics/" + topic + "/records", body)
                                .status(),
                        task -> new Thread(task).start()))
                .limit(12)
                .toList()
                .stream()
                .map(CompletableFuture::join)
                .toList();

        assertThat(statuses).contains(200).isSubsetOf(200, 429);
        assertThat(kafka.endOffsets(topic).values().stream()
                        .mapToLong(end -> end)
                        .sum())
                .isEqualTo(100_000L * Collections.frequency(statuses, 200));
    }

    @Test
    void everyProducerBusyWithHundredsOfPartitions() {
        List<String> topics = List.of(kafka.newTopic(150), kafka.newTopic(150), kafka.newTopic(150));
        String body = ("x".repeat(99) + "\n").repeat(6_000);

        List<Integer> statuses = IntStream.range(0, 24)
                .mapToObj(client -> CompletableFuture.supplyAsync(
                        () -> service.api()
                                .post(
                                        "/api/topics/" + topics.get(client % 3)
                                                + "/records?partitioner=round-robin&atomic=" + (client < 18),
                                        "text/plain",
                                        body)
                                .status(),
                        task -> new Thread(task).start()))
                .toList()
                .stream()
                .map(CompletableFuture::join)
                .toList();

        assertThat(statuses).contains(200).isSubsetOf(200, 429);
        service.api().get("/q/health/live").ok();
        topics.forEach(
                topic -> assertThat(service.api().delete("/api/topics/" + topic).status())
                        .isEqualTo(204));
    }

    @Test
    void theLargestBodyOfUnknownLengthBesideOtherWrites() {
        String busy = kafka.newTopic(1);
        String topic = kafka.newTopic(1);
        byte[] body = Kafka.bytes(
                "{\"records\":[" + ("{\"value\":\"" + "x".repeat(150) + "\"},").repeat(99_999) + "{\"value\":1}]}");

        try (Writers others = new Writers(service.api(), busy, 1, "mode=sync", "mode=callback")) {
            service.api()
                    .send(service.api()
                            .request("/api/topics/" + topic + "/records")
                            .header("Content-Type", "application/json")
                            .POST(HttpRequest.BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(body))))
                    .ok();
            others.assertAllStored(kafka);
        }

        assertThat(kafka.endOffsets(topic)).containsValue(100_000L);
    }

    @Test
    void callbackLinesThatAreNotReadAreCharged() throws IOException {
        String topic = kafka.newTopic(1);
        int lines = 150_000;

        try (Socket client = new Socket()) {
            client.setReceiveBufferSize(4_096);
            client.connect(new InetSocketAddress(
                    service.api().base().getHost(), service.api().base().getPort()));
            client.getOutputStream()
                    .write(Kafka.bytes("POST /api/topics/" + topic + "/records?mode=callback HTTP/1.1\r\n"
                            + "Host: localhost\r\nContent-Type: text/plain\r\nContent-Length: " + 2 * lines
                            + "\r\n\r\n" + "x\n".repeat(lines)));
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> kafka.endOffsets(topic).containsValue((long) lines));

            await().during(Duration.ofSeconds(1))
                    .until(() -> service.api().metric("sluice_writes_memory_bytes") > 1_000_000);
        }

        await().until(() -> service.api().metric("sluice_writes_memory_bytes") == 0);
    }

    @Test
    void recordsThatUnpackToMoreThanTheHeap() {
        String topic = kafka.newTopic(1);
        byte[] value = Kafka.bytes("x".repeat(900_000));
        try (KafkaProducer<byte[], byte[]> producer = kafka.newProducer(Map.of("compression.type", "zstd"))) {
            IntStream.range(0, 350).forEach(number -> producer.send(new ProducerRecord<>(topic, value)));
        }

        assertThat(service.api().get("/api/topics/" + topic + "/records").ok().get("records"))
                .hasSize(5);
    }

    @Test
    void tenThousandConnectionsOneAfterAnother() throws IOException {
        String topic = kafka.newTopic(1);
        byte[] request = Kafka.bytes("POST /api/topics/" + topic + "/records?mode=async HTTP/1.1\r\nHost: localhost\r\n"
                + "Connection: close\r\nContent-Type: text/plain\r\nContent-Length: 1\r\n\r\nx");
        double threadsBefore = service.api().metric("jvm_threads_live_threads");

        for (int sent = 0; sent < 10_000; sent++) {
            try (Socket client = new Socket(
                    service.api().base().getHost(), service.api().base().getPort())) {
                client.getOutputStream().write(request);
                assertThat(new String(client.getInputStream().readAllBytes(), UTF_8))
                        .startsWith("HTTP/1.1 202");
            }
        }

        await().untilAsserted(() ->
                assertThat(service.api().metric("sluice_writes_memory_bytes")).isZero());
        assertThat(kafka.endOffsets(topic)).containsValue(10_000L);
        assertThat(service.api().metric("jvm_threads_live_threads")).isLessThan(threadsBefore + 20);
    }

    @Test
    void fiveHundredTailsOfWhichMostStopReading() throws IOException {
        String topic = kafka.newTopic(1);
        List<String> values = IntStream.range(0, 2_000)
                .mapToObj(number -> number + "x".repeat(1_000))
                .toList();
        List<EventSource> tails = new ArrayList<>();
        while (tails.size() < 500) {
            tails.add(new EventSource(service.api(), "/api/topics/" + topic + "/records"));
        }

        kafka.writeValues(topic, values);

        assertThat(tails.get(0).values(values.size())).isEqualTo(values);
        for (EventSource tail : tails.subList(1, tails.size())) {
            assertThat(tail.values(10)).isEqualTo(values.subList(0, 10));
        }
        assertThat(tails.get(499).values(values.size() - 10)).isEqualTo(values.subList(10, values.size()));
        for (EventSource tail : tails) {
            tail.close();
        }
        await().untilAsserted(() ->
                assertThat(service.api().metric("sluice_reads_tails")).isZero());
    }
}
