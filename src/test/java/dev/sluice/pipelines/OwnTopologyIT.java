package dev.sluice.pipelines;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.testing.Api;
import dev.sluice.testing.Brokers;
import dev.sluice.testing.DevMode;
import dev.sluice.testing.Installed;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.ManualPage;
import dev.sluice.testing.Reply;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Follows docs/topologies.md under live coding, and goes on as a developer would. */
@Tag("long")
class OwnTopologyIT {
    private static final String WEATHER = "src/main/java/com/example/Weather.java";
    private static final String SETTINGS = "src/main/resources/application.properties";
    private static final String BUILD = "return builder.build();";
    private static final String THROW = "throw new IllegalStateException(\"Not today\");";
    private static final String SECOND_BEAN = "@Produces Topology second() { return new Topology(); } ";
    /** Of the guide, with the session so long that the test ends only if closed threads leave the group. */
    private static final String MORE_SETTINGS = """
            quarkus.kafka-streams.application-server=localhost:8080
            kafka-streams.cache.max.bytes.buffering=10240
            kafka-streams.commit.interval.ms=1000
            kafka-streams.metadata.max.age.ms=500
            kafka-streams.auto.offset.reset=earliest
            kafka-streams.metrics.recording.level=DEBUG
            kafka-streams.session.timeout.ms=290000
            sluice.streams.max-failures=2
            """;

    private static final String KEYS = """
            sluice.auth.mode=keys
            sluice.auth.keys.all.secret=all-s3cret
            sluice.auth.keys.all.read=readings,stations,summaries
            sluice.auth.keys.some.secret=some-s3cret
            sluice.auth.keys.some.read=readings,summaries
            """;

    private static final String PROBE = """
            package com.example;

            import dev.sluice.pipelines.topology.BuiltIn;
            import org.apache.kafka.streams.KafkaStreams;
            import org.apache.kafka.streams.Topology;

            @jakarta.ws.rs.Path("/probe")
            public class Probe {
                private static volatile KafkaStreams.State heard;

                @jakarta.inject.Inject @BuiltIn("word-count") Topology builtIn;

                @jakarta.enterprise.inject.Produces
                static KafkaStreams.StateListener listener() {
                    return (now, before) -> heard = now;
                }

                @jakarta.ws.rs.GET
                public String get() {
                    return heard + " " + builtIn.describe();
                }
            }
            """;

    private long lines;

    @Test
    void runsBesideTheBuiltInPipelinesAndFailsAlone() throws Exception {
        Stream.of("curl", "jq").forEach(Installed::program);
        ManualPage page = new ManualPage("topologies.md");
        String id = Kafka.uniqueName("app");
        try (Kafka kafka = new Kafka(Brokers.sharedAddress());
                DevMode dev = new DevMode()
                        .start(
                                "kafka.bootstrap.servers=" + kafka.address(),
                                "sluice.application-id=" + id,
                                "sluice.streams.threads=1")) {
            Api api = dev.api();
            Counts own = new Counts(api, "topology");
            api.get("/api/pipelines/topology").expectProblem(404, "pipeline-not-found");

            for (String source : page.blocks("java")) {
                dev.write(source.lines().findFirst().orElseThrow().substring("// ".length()), source);
            }
            eventually(() -> assertThat(own.view().path("reason").asText()).contains("[readings, stations]"));
            dev.edit(SETTINGS, settings -> settings + page.blocks("properties").get(0));
            eventually(() -> assertThat(own.view().path("state").asText()).isEqualTo("RUNNING"));
            assertThat(page.runExamples(api)).isEqualTo(2);
            assertThat(kafka.readValues("summaries")).last().isEqualTo(summary(2));
            assertThat(kafka.readValues(id + "-topology-cities-changelog")).isNotEmpty();
            assertListed(api);
            assertBuiltInPipelinesRun(api);

            dev.edit(WEATHER, source -> source.replace(BUILD, THROW));
            eventually(() -> assertThat(own.view().path("reason").asText()).contains("Not today"));
            own.awaitState("FAILED");
            assertBuiltInPipelinesRun(api);

            writeReading(kafka, "{\"celsius\":1}");
            dev.write("src/main/java/com/example/Probe.java", PROBE);
            dev.edit(SETTINGS, settings -> settings + MORE_SETTINGS);
            dev.edit(WEATHER, source -> source.replace(THROW, BUILD));
            eventually(() -> assertThat(api.get("/weather/Oslo").text()).isEqualTo(summary(3)));
            eventually(() ->
                    assertThat(api.get("/probe").text()).startsWith("RUNNING").contains("word-count.total"));
            own.caughtUp();

            dev.edit(WEATHER, source -> source.replace("at.city(), 1,", "at.city(), 10,"));
            dev.write("src/main/java/com/example/Probe.java", PROBE.replace("/probe", "/reloaded"));
            eventually(() -> assertThat(api.get("/reloaded").text()).startsWith("RUNNING"));
            writeReading(kafka, "{\"celsius\":1}");
            eventually(() -> assertThat(kafka.readValues("summaries")).last().isEqualTo(summary(13)));

            writeReading(kafka, "no JSON");
            assertThat(own.awaitState("FAILED")).contains("Unrecognized token");
            assertThat(own.view().path("lag").asInt()).isEqualTo(1);
            assertBuiltInPipelinesRun(api);

            String sasl = "quarkus.kafka-streams.sasl.mechanism=PLAIN\n";
            dev.edit(SETTINGS, settings -> settings + sasl);
            eventually(() -> assertThat(own.view().path("reason").asText()).contains("Pipelines connect with kafka."));

            dev.edit(WEATHER, source -> source.replace("@Produces", SECOND_BEAN + "@Produces"));
            eventually(() -> assertThat(own.view().path("reason").asText()).contains("Ambiguous"));
            assertBuiltInPipelinesRun(api);

            dev.edit(WEATHER, source -> source.replace(SECOND_BEAN, ""));
            dev.edit(SETTINGS, settings -> settings.replace(sasl, KEYS));
            eventually(() -> assertThat(api.get("/api/pipelines").status()).isEqualTo(401));
            api.get("/weather/Oslo").expect(401);
            assertOnlyReadersOfAllItsTopicsSeeIt(api);
        }
    }

    private static void assertListed(Api api) {
        assertThat(names(api.get("/api/pipelines"))).containsExactly("line-split", "pipe", "topology", "word-count");
        JsonNode view = api.get("/api/pipelines/topology").ok();
        assertThat(view.path("type").asText()).isEqualTo("custom");
        assertThat(view.path("topology").findValuesAsText("store")).contains("cities");
        assertThat(view.path("topology").findValuesAsText("topic"))
                .contains("readings", "stations", "by-city-repartition", "summaries");
        api.delete("/api/pipelines/topology").expect(409);
    }

    private void assertBuiltInPipelinesRun(Api api) {
        api.post("/api/topics/streams-plaintext-input/records", "text/plain", "still")
                .ok();
        new Counts(api, "word-count").awaitExactly(Map.of("still", ++lines));
        api.get("/q/health/ready").ok();
        api.get("/q/health/live").ok();
    }

    private static void assertOnlyReadersOfAllItsTopicsSeeIt(Api api) {
        assertThat(names(api.withHeader("Authorization", "Bearer all-s3cret").get("/api/pipelines")))
                .containsExactly("topology");
        Api some = api.withHeader("Authorization", "Bearer some-s3cret");
        assertThat(names(some.get("/api/pipelines"))).isEmpty();
        some.get("/api/pipelines/topology").expectProblem(403, "forbidden", "stations");
    }

    private static Stream<String> names(Reply list) {
        return list.ok()
                .path("pipelines")
                .valueStream()
                .map(view -> view.path("name").asText());
    }

    private static String summary(int readings) {
        return "{\"city\":\"Oslo\",\"readings\":" + readings + ",\"highest\":7.5}";
    }

    private static void writeReading(Kafka kafka, String value) {
        kafka.write(List.of(new ProducerRecord<>("readings", Kafka.bytes("1"), Kafka.bytes(value))));
    }

    private static void eventually(ThrowingRunnable check) {
        await().atMost(Counts.PATIENCE)
                .pollInterval(Duration.ofMillis(500))
                .ignoreException(UncheckedIOException.class)
                .untilAsserted(check);
    }
}
