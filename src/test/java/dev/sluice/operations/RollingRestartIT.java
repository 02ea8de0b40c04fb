package dev.sluice.operations;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.sluice.access.Keys;
import dev.sluice.broker.BrokerSettings;
import dev.sluice.testing.Api;
import dev.sluice.testing.Brokers;
import dev.sluice.testing.EventSource;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.PackagedService;
import dev.sluice.testing.SelfSigned;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Two replicas with keys and HTTPS, restarted one after the other as Kubernetes does it, while clients write. */
class RollingRestartIT {
    private static final Duration PATIENCE = Duration.ofSeconds(120);
    private static final int WRITERS = 4;

    private final String id = Kafka.uniqueName("rolling");
    private final String lines = id + "-lines";
    private final List<PackagedService> replicas = new ArrayList<>();
    private final List<Api> secure = new ArrayList<>();
    private final Set<String> acknowledged = ConcurrentHashMap.newKeySet();
    private final Set<Integer> statuses = ConcurrentHashMap.newKeySet();
    private final ExecutorService writers = Executors.newFixedThreadPool(WRITERS);
    private final Kafka kafka = new Kafka(Brokers.sharedAddress());

    @AfterEach
    void stop() {
        writers.shutdownNow();
        replicas.forEach(PackagedService::close);
        kafka.close();
    }

    @Test
    @Tag("long")
    void losesNoAcknowledgedWriteAndCountsEachOnce() throws Exception {
        kafka.newTopic(lines, 4, Map.of());
        SelfSigned certificate = new SelfSigned("dns:localhost");
        launch(certificate);
        launch(certificate);
        replicas.forEach(PackagedService::awaitReady);
        List<Future<?>> load = new ArrayList<>();
        for (int writer = 0; writer < WRITERS; writer++) {
            load.add(writers.submit(this::write));
        }

        for (int index = 0; index < replicas.size(); index++) {
            awaitMoreWrites();
            restart(index);
        }
        awaitMoreWrites();
        writers.shutdown();
        load.forEach(Futures::getUnchecked);

        List<String> stored = kafka.readValues(lines);
        assertThat(stored).doesNotHaveDuplicates();
        assertThat(Sets.difference(acknowledged, Set.copyOf(stored))).isEmpty();
        assertThat(statuses).isSubsetOf(200, 429, 503);
        for (Api replica : secure) {
            await().atMost(PATIENCE)
                    .untilAsserted(() -> assertThat(replica.get("/api/pipelines/count/counts/line")
                                    .ok()
                                    .path("count")
                                    .asInt())
                            .isEqualTo(kafka.readValues(lines).size()));
        }
        replicasCallEachOtherOverHttps();
    }

    private void launch(SelfSigned certificate) throws IOException, GeneralSecurityException {
        String port = BrokerSettings.freeAddresses(1).get(0).split(":")[1];
        Map<String, String> settings = new HashMap<>(Map.of(
                "kafka.bootstrap.servers",
                kafka.address(),
                "sluice.application-id",
                id,
                "sluice.pipelines.count.type",
                "word-count",
                "sluice.pipelines.count.source",
                lines,
                "sluice.pipelines.count.target",
                id + "-counts",
                "quarkus.shutdown.delay",
                "1s",
                "quarkus.http.ssl-port",
                port,
                "quarkus.tls.key-store.p12.path",
                certificate.store().toString(),
                "quarkus.tls.key-store.p12.password",
                SelfSigned.PASSWORD));
        settings.putAll(Maps.filterKeys(new Keys().getConfigOverrides(), name -> name.startsWith("sluice.auth.")));
        replicas.add(PackagedService.launch(PackagedService.QUICK_JVM, settings));
        HttpClient client = HttpClient.newBuilder()
                .sslContext(certificate.trustingContext())
                .build();
        secure.add(Keys.as("root", new Api(URI.create("https://localhost:" + port), client, Map.of())));
    }

    /** An open tail must not hold the replica up until its shutdown timeout. */
    private void restart(int index) throws IOException {
        PackagedService old = replicas.get(index);
        try (EventSource tail = new EventSource(Keys.as("root", old.api()), "/api/topics/" + id + "-counts/records")) {
            tail.block();
            old.stop();
        }
        assertThat(old.log()).contains("sluice stopped").doesNotContain("Timed out waiting for graceful shutdown");
        replicas.set(index, old.relaunch());
        replicas.get(index).awaitReady();
    }

    private void write() {
        for (int turn = 0; !writers.isShutdown(); turn++) {
            String line = "line " + UUID.randomUUID();
            try {
                int status = secure.get(turn % secure.size())
                        .post("/api/topics/" + lines + "/records", "text/plain", line)
                        .status();
                statuses.add(status);
                if (status == 200) {
                    acknowledged.add(line);
                }
            } catch (UncheckedIOException down) {
                Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(20));
            }
            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(5));
        }
    }

    private void awaitMoreWrites() {
        int before = acknowledged.size();
        await().atMost(PATIENCE).until(() -> acknowledged.size() > before + 200);
    }

    /** The certificate names neither replica's address. A token's second poll goes to the replica that issued it. */
    private void replicasCallEachOtherOverHttps() {
        String group = id + "-internal-replicas";
        await().atMost(PATIENCE)
                .untilAsserted(() -> assertThat(Futures.getUnchecked(kafka.admin()
                                        .describeConsumerGroups(List.of(group))
                                        .all())
                                .get(group)
                                .members())
                        .hasSize(2)
                        .allMatch(member -> member.clientId().contains("@https://127.0.0.1:")));
        String poll = "/api/groups/" + lines + "/poll";
        String token = secure.get(0)
                .post(poll, Map.of("topics", List.of(lines), "limit", 1, "wait", 30_000))
                .ok()
                .path("token")
                .asText();
        Map<String, Object> next = Map.of("token", token, "limit", 1, "wait", 30_000);

        assertThat(secure.get(1).post(poll, next).ok().path("records")).hasSize(1);

        assertThat(secure.get(0).get("/api/groups/" + lines).ok().path("members"))
                .hasSize(1);
        assertThat(secure.get(1).get("/q/metrics").text()).contains("sluice_replica_calls_total{outcome=\"answered\"");
    }
}
