package dev.sluice.pipelines;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.util.concurrent.Futures;
import dev.sluice.broker.BrokerSettings;
import dev.sluice.broker.LocalBroker;
import dev.sluice.testing.Brokers;
import dev.sluice.testing.PackagedService;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewTopic;
import org.junit.jupiter.api.Test;

class FailureIT {
    @Test
    void waitsAliveForABrokerAndForATopicThatItCannotCreateAndStopsWithoutABroker() {
        BrokerSettings settings = Brokers.clean().with(Map.of("default.replication.factor", "3"));
        try (Deployment deployment = new Deployment(settings.address()).add("pipe", "pipe")) {
            PackagedService service = deployment.launch().awaitLive();
            assertThat(service.api().get("/q/health/ready").status()).isEqualTo(503);
            assertThat(new Counts(service.api(), "pipe").view().path("state").asText())
                    .isEqualTo("STARTING");

            try (LocalBroker broker = LocalBroker.start(settings)) {
                await().atMost(Counts.PATIENCE)
                        .untilAsserted(() -> assertThat(
                                        service.api().get("/q/health/ready").text())
                                .contains(deployment.source(), "is missing and cannot be created"));
                service.api().get("/q/health/live").ok();

                List<NewTopic> topics = Stream.of("in", "pipe", "dead-letters", "internal-pipelines")
                        .map(suffix -> new NewTopic(deployment.topic(suffix), 1, (short) 1))
                        .toList();
                Futures.getUnchecked(
                        deployment.kafka.admin().createTopics(topics).all());
                service.awaitReady();
                deployment.write(10);
                deployment.assertEachRecordOnce(service, "pipe");
                broker.kill();
            }

            service.api().get("/q/health/live").ok();
            service.stop();
            assertThat(service.log()).contains("stopped in");
        }
    }

    @Test
    void aFailedThreadIsReplacedUntilFailuresPersistAndThenLivenessFails() {
        try (Deployment deployment = new Deployment(Brokers.sharedAddress()).add("count", "word-count")) {
            deployment.set("sluice.streams.max-failures", "2").set("sluice.streams.threads", "1");
            PackagedService service = deployment.launch().awaitReady();

            deployment.kafka.writeValues(deployment.topic("count-1-sums-repartition"), List.of("not a block of sums"));

            await().atMost(Counts.PATIENCE)
                    .until(() -> service.api().get("/q/health/live").status() == 503);
            Counts counts = new Counts(service.api(), "count");
            assertThat(counts.view().path("state").asText()).isEqualTo("FAILED");
            assertThat(counts.view().path("reason").asText()).contains("need a later release");
            assertThat(service.api().get("/q/metrics").text()).contains("sluice_pipeline_thread_failures_total 2.0");
        }
    }

    @Test
    void aMisspeltSettingStopsTheStart() {
        Map<String, String> settings = new HashMap<>(Counts.settings("count", "word-count", "a", "b"));
        settings.put("kafka.bootstrap.servers", Brokers.sharedAddress());
        settings.put("sluice.pipelines.count.tokeniser", "ascii");

        assertThat(PackagedService.refusal(settings)).contains("sluice.pipelines.count.tokeniser");
    }
}
