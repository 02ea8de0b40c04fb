package dev.sluice.pipelines;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.testing.Api;
import dev.sluice.testing.Brokers;
import dev.sluice.testing.PackagedService;
import dev.sluice.testing.PlainWords;
import dev.sluice.testing.Programs;
import dev.sluice.testing.Reply;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Two replicas that start at once, each with a configured pipeline that the other lacks. */
class RunTimeReplicasIT {
    private static Deployment deployment;
    private static List<PackagedService> replicas;

    @BeforeAll
    static void start() {
        deployment = new Deployment(Brokers.sharedAddress())
                .set("sluice.streams.threads", "1")
                .set("sluice.streams.max-pipelines", "3")
                .set("sluice.auth.mode", "keys");
        for (String grant : List.of("read", "admin")) {
            deployment.set("sluice.auth.keys.root." + grant, "*");
        }
        deployment
                .set("sluice.auth.keys.root.secret", "root-secret-long-enough")
                .set("sluice.auth.keys.team.secret", "team-secret-long-enough")
                .set("sluice.auth.keys.team.read", deployment.source() + ",team-*,elsewhere")
                .set("sluice.auth.keys.team.admin", "team-*");
        PackagedService first = deployment.add("left", "word-count").launch();
        deployment.settings().keySet().removeIf(setting -> setting.contains(".left."));
        replicas = List.of(first, deployment.add("right", "word-count").launch().awaitReady());
        first.awaitReady();
        deployment.write(300);
    }

    @AfterAll
    static void stop() {
        deployment.close();
    }

    private static Api as(String key, int replica) {
        return replicas.get(replica).api().withHeader("Authorization", "Bearer " + key + "-secret-long-enough");
    }

    private static Map<String, Object> paused(String target) {
        return Map.of("type", "pipe", "source", deployment.source(), "target", target, "enabled", false);
    }

    private static void assertCounts(Api replica, String pipeline) {
        assertThat(new Counts(replica, pipeline).top("top=1000&wait=60000"))
                .isEqualTo(PlainWords.count(deployment.written()));
    }

    @Test
    void eachRunsItsOwnConfiguredPipeline() {
        assertCounts(as("root", 0), "left");
        assertCounts(as("root", 1), "right");

        as("root", 0).delete("/api/pipelines/left").expectProblem(409, "configured");
        as("root", 1).send("PUT", "/api/pipelines/left", paused("x")).expectProblem(409, "configured");
    }

    @Test
    void ofChangesAtOnceOneWinsOnBothReplicas() {
        String path = "/api/pipelines/contested";
        as("root", 0).send("PUT", path, paused("t")).expect(201);
        for (int round = 0; round < 10; round++) {
            String tag = as("root", 0).get(path).headers().firstValue("ETag").orElseThrow();
            String stem = "t" + round + "-";
            List<Reply> replies = IntStream.range(0, 2)
                    .mapToObj(replica -> CompletableFuture.supplyAsync(
                            () -> as("root", replica)
                                    .withHeader("If-Match", tag)
                                    .send("PUT", path, paused(stem + replica)),
                            task -> new Thread(task).start()))
                    .toList()
                    .stream()
                    .map(CompletableFuture::join)
                    .toList();

            assertThat(replies).extracting(Reply::status).containsExactlyInAnyOrder(200, 412);
            String winner = stem + (replies.get(0).status() == 200 ? 0 : 1);
            for (int replica = 0; replica < 2; replica++) {
                assertThat(as("root", replica).get(path).ok().path("target").asText())
                        .isEqualTo(winner);
            }
        }
        as("root", 1).delete(path).expect(204);
    }

    @Test
    void aPipelineRunsOnEveryReplicaAndItsStateGoesWithIt() {
        assertCounts(as("root", 0), "left");
        Map<String, Object> count = Map.of("type", "word-count", "source", deployment.source(), "target", "team-words");

        as("team", 0).send("PUT", "/api/pipelines/words", count).expect(201);

        for (int replica = 0; replica < 2; replica++) {
            new Counts(as("root", 0), "left").query("/the").ok();
            assertCounts(as("team", replica), "words");
        }
        await().atMost(Counts.PATIENCE).until(() -> directoriesOf("words") == 2);
        as("team", 1).delete("/api/pipelines/words").expect(204);
        await().atMost(Counts.PATIENCE).untilAsserted(() -> {
            new Counts(as("root", 0), "left").query("/the").ok();
            as("root", 0).get("/api/pipelines/words").expect(404);
            assertThat(directoriesOf("words")).isZero();
        });
    }

    @Test
    void makingOneNeedsGrantsAndRoom() {
        Api team = as("team", 0);
        String path = "/api/pipelines/";
        team.send("PUT", path + "a", paused("others")).expectProblem(403, "forbidden", "admin", "others");
        team.send("PUT", path + "a?dryRun=true", Map.of("type", "pipe", "source", "secrets", "target", "team-a"))
                .expectProblem(403, "forbidden", "read", "secrets");
        team.send("PUT", path + "a", Map.of("type", "pipe", "source", "elsewhere", "target", "team-a"))
                .expectProblem(404, "topic-not-found");
        team.send(
                        "PUT",
                        path + "a",
                        Map.of("type", "pipe", "source", "team-in", "target", "team-a", "deadLetterTopic", "others"))
                .expectProblem(403, "forbidden", "others");

        as("root", 0).send("PUT", path + "a", paused("others")).expect(201);
        team.send("PUT", path + "a", paused("team-a")).expectProblem(403, "forbidden", "others");
        team.delete(path + "a").expectProblem(403, "forbidden");
        team.send("PUT", path + "b", paused("team-b")).expect(201);
        team.send("PUT", path + "c", paused("team-c")).expectProblem(422, "limit-exceeded", "max-pipelines");
        Stream.of("a", "b").forEach(name -> as("root", 0).delete(path + name).expect(204));
    }

    /** It wakes up in a group that no longer exists, and so without offsets. */
    @Test
    @Tag("long")
    void aReplicaThatSleepsThroughADeleteCopiesNothingAgain() {
        String target = deployment.topic("slept");
        Map<String, Object> pipe = Map.of("type", "pipe", "source", deployment.source(), "target", target);
        as("root", 0).send("PUT", "/api/pipelines/slept", pipe).expect(201);
        IntStream.of(1, 0).forEach(replica -> new Counts(as("root", replica), "slept").caughtUp());

        Programs.signal("STOP", replicas.get(1).process().pid());
        try {
            as("root", 0).delete("/api/pipelines/slept").expect(204);
            await().atMost(Counts.PATIENCE).until(RunTimeReplicasIT::hasNoTopicOfSlept);
        } finally {
            Programs.signal("CONT", replicas.get(1).process().pid());
        }

        await().atMost(Counts.PATIENCE).until(() -> directoriesOf("slept") == 0 && hasNoTopicOfSlept());
        JsonNode left = as("root", 1).get("/api/pipelines").ok();
        assertThat(left.findValuesAsText("name")).doesNotContain("slept");
        assertThat(deployment.kafka.readValues(target)).hasSameSizeAs(deployment.written());
    }

    private static boolean hasNoTopicOfSlept() {
        return deployment.kafka.companion().topics().list().stream()
                .noneMatch(topic -> topic.startsWith(deployment.group("slept")));
    }

    private static long directoriesOf(String pipeline) throws IOException {
        long found = 0;
        for (PackagedService replica : replicas) {
            try (Stream<Path> clusters = Files.list(replica.stateDirectory())) {
                found += clusters.filter(cluster -> Files.exists(cluster.resolve(deployment.group(pipeline))))
                        .count();
            }
        }
        return found;
    }
}
