package dev.sluice.pipelines;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.util.concurrent.Futures;
import dev.sluice.broker.BrokerSettings;
import dev.sluice.broker.LocalBroker;
import dev.sluice.testing.Api;
import dev.sluice.testing.Brokers;
import dev.sluice.testing.PackagedService;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewTopic;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("long")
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
                        .untilAsserted(() -> assertThat(new Counts(service.api(), "pipe")
                                        .view()
                                        .path("reason")
                                        .asText())
                                .contains("internal-definitions", "is missing and cannot be created"));
                service.awaitReady();

                List<NewTopic> topics = Stream.of(
                                "in", "pipe", "dead-letters", "internal-definitions", "pipe-1-offsets-changelog")
                        .map(suffix -> new NewTopic(deployment.topic(suffix), 1, (short) 1))
                        .toList();
                Futures.getUnchecked(
                        deployment.kafka.admin().createTopics(topics).all());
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
    void aPipelineThatFailsOrIsWrongFailsAlone() {
        try (Deployment deployment = new Deployment(Brokers.sharedAddress())
                .add("count", "word-count")
                .add("healthy", "word-count")
                .add("misspelt", "word-count")
                .add("twin", "pipe")) {
            deployment
                    .set("sluice.streams.max-failures", "2")
                    .set("sluice.streams.threads", "1")
                    .set("sluice.pipelines.misspelt.tokeniser", "ascii")
                    .set("sluice.pipelines.twin.target", deployment.topic("healthy"));
            PackagedService service = deployment.launch().awaitReady();
            Api api = service.api();
            Counts healthy = new Counts(api, "healthy");
            healthy.caughtUp();

            deployment.kafka.writeValues(deployment.topic("count-1-sums-repartition"), List.of("not a block of sums"));
            deployment.write(100);

            await().atMost(Counts.PATIENCE).until(() -> {
                healthy.query("/the").ok();
                api.get("/q/health").ok();
                return new Counts(api, "count").view().path("state").asText().equals("FAILED");
            });
            deployment.assertExactCounts(service, "healthy");
            JsonNode states = api.get("/q/health/group/pipelines").expect(503).at("/checks/0/data");
            assertThat(states.path("healthy").asText()).isEqualTo("RUNNING");
            assertThat(states.path("count").asText()).contains("FAILED", "need a later release");
            assertThat(states.path("misspelt").asText()).contains("FAILED", "sluice.pipelines.misspelt.tokeniser");
            assertThat(states.path("twin").asText()).contains("FAILED", "both write to");
            new Counts(api, "misspelt").query("").expectProblem(503, "pipeline-unavailable", "tokeniser");
            assertThat(api.metric("sluice_pipeline_thread_failures_total{pipeline=\"count\"}"))
                    .isEqualTo(2);
            await().atMost(Counts.PATIENCE)
                    .untilAsserted(() -> assertThat(api.get("/q/metrics").text())
                            .contains("sluice_pipeline_failed{pipeline=\"count\"} 1.0")
                            .contains("kafka_stream_thread_commit_total{pipeline=\"healthy\""));
        }
    }
}
