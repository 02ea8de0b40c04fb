package dev.sluice.pipelines;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Maps;
import dev.sluice.testing.Api;
import dev.sluice.testing.Brokers;
import dev.sluice.testing.PackagedService;
import dev.sluice.testing.PlainWords;
import dev.sluice.testing.Reply;
import dev.sluice.testing.RowsApi;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ReplicasIT {
    @Test
    void anyReplicaAnswersInFullOrNotAtAllThroughACrashAndARollingChange() {
        try (Deployment deployment = new Deployment(Brokers.sharedAddress()).add("count", "word-count")) {
            deployment.set("sluice.streams.standby-replicas", "1").set("sluice.streams.threads", "1");
            PackagedService first = deployment.launch();
            PackagedService second = deployment.launch().awaitReady();
            first.awaitReady();
            deployment.write(1_000);
            Map<String, Long> expected = PlainWords.count(deployment.written());

            for (PackagedService replica : List.of(first, second)) {
                deployment.assertExactCounts(replica, "count");
                Counts counts = new Counts(replica.api(), "count");
                await().atMost(Counts.PATIENCE).untilAsserted(() -> {
                    Counts.highest(expected, "", 20)
                            .forEach(count ->
                                    assertThat(counts.of(count.getKey())).isEqualTo(count.getValue()));
                    assertThat(counts.top("prefix=w1").entrySet())
                            .containsExactlyElementsOf(Counts.highest(expected, "w1", 10));
                    assertThat(Maps.transformValues(
                                    new RowsApi(replica.api(), "count").all("limit=70"),
                                    row -> row.path("count").asLong()))
                            .isEqualTo(expected);
                    assertThat(replica.api().get("/q/metrics").text())
                            .contains("sluice_replica_calls_total{outcome=\"answered\"}");
                });
            }

            first.kill();
            Counts survivor = new Counts(second.api(), "count");
            Reply reply = await().atMost(Counts.PATIENCE)
                    .until(() -> survivor.query("?top=1000"), answer -> answer.status() != 503);
            assertThat(reply.ok().path("counts")).hasSize(expected.size());

            PackagedService changed = deployment.add("pipe", "pipe").launch().awaitReady();
            deployment.write(100);
            deployment.assertEachRecordOnce(changed, "pipe");
            deployment.assertExactCounts(changed, "count");
            second.api()
                    .send("PUT", "/api/pipelines/pipe", Map.of("type", "pipe", "source", "a", "target", "b"))
                    .expectProblem(409, "configured");
            second.stop();
            deployment.assertExactCounts(changed, "count");
            deployment.assertEachRecordOnce(changed, "pipe");
        }
    }

    @Test
    void aCallerSeesOnlyThePipelinesWhoseTopicsItMayRead() {
        try (Deployment deployment = new Deployment(Brokers.sharedAddress())
                .add("open", "word-count")
                .add("closed", "word-count")) {
            deployment
                    .set("sluice.auth.mode", "keys")
                    .set("sluice.auth.keys.reader.secret", "a-secret-long-enough")
                    .set("sluice.auth.keys.reader.read", deployment.source() + "," + deployment.topic("open"));

            Api reader =
                    deployment.launch().awaitReady().api().withHeader("Authorization", "Bearer a-secret-long-enough");

            assertThat(reader.get("/api/pipelines").ok().path("pipelines"))
                    .extracting(view -> view.path("name").asText())
                    .containsExactly("open");
            assertThat(new Counts(reader, "open").top("wait=60000")).isEmpty();
            for (String path : List.of("", "/counts", "/counts/the", "/rows", "/dead-letters")) {
                reader.get("/api/pipelines/closed" + path).expectProblem(403, "forbidden");
            }
            reader.post("/api/pipelines/closed/rows", "{}").expectProblem(403, "forbidden");
        }
    }
}
