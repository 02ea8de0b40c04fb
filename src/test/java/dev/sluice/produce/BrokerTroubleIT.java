package dev.sluice.produce;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.broker.LocalBroker;
import dev.sluice.testing.Api;
import dev.sluice.testing.Brokers;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.PackagedService;
import dev.sluice.testing.Reply;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Writes and reads of the packaged service while its broker is down or slow. */
class BrokerTroubleIT {
    private static LocalBroker broker;
    private static Kafka kafka;
    private static PackagedService service;

    @BeforeAll
    static void start() {
        broker = LocalBroker.start(Brokers.clean().with(Map.of("auto.create.topics.enable", "true")));
        kafka = new Kafka(broker.address());
        service = PackagedService.start(settings());
    }

    private static Map<String, String> settings() {
        return Map.of(
                "kafka.bootstrap.servers", broker.address(),
                "sluice.writes.memory", "4M",
                "mp.messaging.outgoing.records.compression.type", "zstd");
    }

    @AfterAll
    static void stop() {
        service.close();
        kafka.close();
        broker.kill();
    }

    @Test
    void anOutageGives503AndLosesNothingThatWasAccepted() throws Exception {
        Api api = service.api();
        String topic = kafka.newTopic(1);
        String path = "/api/topics/" + topic + "/records";
        // The topic must still be remembered when the broker stops answering.
        do {
            signal("CONT");
            api.post(path, "text/plain", "before").ok();
            signal("STOP");
        } while (api.post(path + "?mode=async", "text/plain", "accepted").status() != 202);
        broker.kill();

        CompletableFuture<Reply> write = CompletableFuture.supplyAsync(
                () -> api.post(path, "text/plain", "refused"), task -> new Thread(task).start());
        api.get(path).expectProblem(503, "cluster-unavailable", topic);
        assertThat(write.join()
                        .expectProblem(503, "cluster-unavailable")
                        .get("written")
                        .asInt())
                .isZero();
        assertThat(api.get("/q/health/ready").expect(503).toString()).contains(broker.address());
        api.get("/q/health/live").ok();

        broker = LocalBroker.start(broker.settings());
        await().atMost(Duration.ofSeconds(60))
                .untilAsserted(() -> api.post(path, "text/plain", "after").ok());
        // The refused record is stored too if the producer already had it, since that cannot take one back.
        assertThat(kafka.readValues(topic).stream().dropWhile("before"::equals).collect(Collectors.joining(" ")))
                .matches("accepted (refused )?after( after)*");
        assertThat(api.get(path).ok().findValuesAsText("value")).contains("after");
    }

    @Test
    void aBurstOnASlowBrokerIsRefusedInWholeBatches() throws Exception {
        String topic = kafka.newTopic(1);
        String path = "/api/topics/" + topic + "/records";
        Map<String, Object> batch = Map.of("records", Collections.nCopies(100, Map.of("value", "x".repeat(1_000))));
        ExecutorService clients = Executors.newCachedThreadPool();
        List<Reply> replies = new ArrayList<>();

        // A burst that finds the topic's lookup expired waits for the broker instead, and is tried again.
        while (replies.stream().noneMatch(reply -> reply.status() == 429)) {
            replies.add(service.api().post(path, batch));
            signal("STOP");
            CompletableFuture<Reply>[] burst = Stream.generate(() ->
                            CompletableFuture.supplyAsync(() -> service.api().post(path, batch), clients))
                    .limit(30)
                    .toArray(CompletableFuture[]::new);
            CompletableFuture.anyOf(burst).join();
            signal("CONT");
            Arrays.stream(burst).map(CompletableFuture::join).forEach(replies::add);
        }

        clients.shutdown();
        replies.stream()
                .filter(reply -> reply.status() == 429)
                .forEach(reply -> reply.expectProblem(429, "overloaded", "sluice.writes.memory"));
        assertThat(kafka.read(topic))
                .hasSize(100
                        * (int) replies.stream()
                                .filter(reply -> reply.status() == 200)
                                .count());
    }

    @Test
    void stoppingDrainsWhatWasAcceptedAndNoTopicIsCreatedByAccident() {
        Map<String, String> lingering = new HashMap<>(settings());
        lingering.put("mp.messaging.outgoing.records.linger.ms", "2000");
        lingering.put("mp.messaging.outgoing.records.request.timeout.ms", "5000");
        lingering.put("mp.messaging.outgoing.records.close-timeout", "0");
        lingering.put("mp.messaging.outgoing.records.metadata.max.age.ms", "200");
        String deleted = kafka.newTopic(1);
        String kept = kafka.newTopic(1);

        try (PackagedService stopping = PackagedService.start(lingering)) {
            Api api = stopping.api();
            api.post("/api/topics/typo/records", "text/plain", "a").expectProblem(404, "topic-not-found");
            api.get("/api/topics/typo/records").expectProblem(404, "topic-not-found");
            api.post("/api/topics/" + deleted + "/records", "text/plain", "a").ok();
            assertThat(api.delete("/api/topics/" + deleted).status()).isEqualTo(204);
            api.post("/api/topics/" + kept + "/records?mode=async", "text/plain", "accepted")
                    .expect(202);
            stopping.stop();
        }

        assertThat(kafka.readValues(kept)).containsExactly("accepted");
        assertThat(kafka.companion().topics().list()).doesNotContain("typo", deleted);
    }

    @Test
    void aProducerWhoseThreadHasDiedFailsLiveness() {
        String topic = kafka.newTopic(Kafka.uniqueName("large"), 1, Map.of("max.message.bytes", "16000000"));
        // The network thread copies a batch to direct memory, of which this leaves too little.
        List<String> jvm = new ArrayList<>(PackagedService.QUICK_JVM);
        jvm.addAll(List.of("-XX:MaxDirectMemorySize=14m", "-Dio.netty.allocator.type=unpooled"));

        try (PackagedService starved = PackagedService.launch(jvm, Map.of("kafka.bootstrap.servers", broker.address()))
                .awaitReady()) {
            starved.api()
                    .post(
                            "/api/topics/" + topic + "/records?mode=async",
                            "application/octet-stream",
                            new byte[15_000_000])
                    .expect(202);

            await().atMost(Duration.ofSeconds(30))
                    .untilAsserted(() -> assertThat(starved.api()
                                    .get("/q/health/live")
                                    .expect(503)
                                    .toString())
                            .contains("kafka-producer-network-thread"));
        }
    }

    private static void signal(String name) throws Exception {
        assertThat(new ProcessBuilder("sh", "-c", "kill -" + name + " " + broker.pid())
                        .start()
                        .waitFor())
                .isZero();
    }
}
