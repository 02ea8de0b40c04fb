package dev.sluice.access;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Ascii;
import com.google.common.util.concurrent.Futures;
import dev.sluice.testing.Api;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.Reply;
import dev.sluice.testing.ServiceTest;
import io.quarkus.test.junit.QuarkusTest;
import io.quarkus.test.junit.TestProfile;
import java.net.http.HttpRequest;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each key in {@link Keys} holds one permission on the shop's topics, and the outsider holds all three on others.
 * All but the reader may use any group. */
@QuarkusTest
@TestProfile(Keys.class)
class GrantsTest extends ServiceTest {
    private static final List<String> KEYS = List.of("outsider", "reader", "writer", "keeper");
    private static final String JSON = "application/json";
    private static final String V2 = "application/vnd.kafka.json.v2+json";
    private static final String RECORDS = "{\"records\":[{\"value\":1}]}";

    /** A call, and the keys that may make it. */
    record Route(String method, String path, String type, String body, List<String> allowed) {}

    private static Route route(String call, String type, String body, String... allowed) {
        return new Route(call.split(" ")[0], call.split(" ")[1], type, body, List.of(allowed));
    }

    private static Route route(String call, List<String> allowed) {
        return route(call, JSON, "", allowed.toArray(String[]::new));
    }

    static List<Route> routes() {
        List<String> reader = List.of("reader");
        return List.of(
                route("GET /api/me", KEYS),
                route("GET /api/cluster", KEYS),
                route("GET /api/topics", KEYS),
                route("GET /api/groups", KEYS),
                route("GET /api/pipelines", KEYS),
                route("POST /api/config/translate", "text/plain", "acks=1", KEYS.toArray(String[]::new)),
                route("POST /api/topics", JSON, "{\"name\":\"{topic}-new\"}", "keeper"),
                route("GET /api/topics/{topic}", List.of("reader", "writer", "keeper")),
                route("PATCH /api/topics/{topic}", JSON, "{\"partitions\":2}", "keeper"),
                route("DELETE /api/topics/{topic}", List.of("keeper")),
                route("GET /api/topics/{topic}/records", reader),
                route("POST /api/topics/{topic}/records", JSON, RECORDS, "writer"),
                route("POST /topics/{topic}", V2, RECORDS, "writer"),
                route("POST /topics/{topic}/partitions/{partition}", V2, RECORDS, "writer"),
                route("GET /api/groups/{group}", reader),
                route("DELETE /api/groups/{group}", reader),
                route("PUT /api/groups/{group}/offsets", JSON, "{\"to\":\"earliest\"}", "reader"),
                route("POST /api/groups/{group}/poll", JSON, "{\"topics\":[\"{topic}\"]}", "reader"),
                route("POST /api/groups/{group}/leave", JSON, "{\"token\":\"{token}\"}", "reader"),
                route("GET /api/pipelines/{name}", reader),
                route(
                        "PUT /api/pipelines/{name}",
                        JSON,
                        "{\"type\":\"pipe\",\"source\":\"{topic}\",\"target\":\"shop-new\"}"),
                route("DELETE /api/pipelines/{name}", List.of()),
                route("GET /api/pipelines/{name}/dead-letters", reader),
                route("GET /api/pipelines/{name}/counts", reader),
                route("GET /api/pipelines/{name}/rows", reader),
                route("POST /api/pipelines/{name}/rows", JSON, "{}", "reader"),
                route("GET /api/pipelines/{name}/counts/{word}", reader));
    }

    @Test
    void everyDescribedRouteIsListedHere() {
        Set<String> listed = routes().stream()
                .map(route -> route.method() + " " + route.path())
                .collect(Collectors.toSet());
        List<String> described = api.get("/q/openapi?format=json")
                .ok()
                .path("paths")
                .propertyStream()
                .flatMap(path -> path.getValue()
                        .propertyStream()
                        .map(method -> Ascii.toUpperCase(method.getKey()) + " " + path.getKey()))
                .toList();
        assertThat(listed).containsAll(described).hasSizeLessThan(described.size() + 3);
    }

    @ParameterizedTest
    @MethodSource("routes")
    void aRouteServesOnlyItsGrant(Route route) {
        String topic = shopTopic();
        Map<String, String> values = new HashMap<>(
                Map.of("{topic}", topic, "{group}", topic, "{partition}", "0", "{name}", "count", "{word}", "the"));
        if (route.path().contains("{group}")) {
            String token = poll("root", topic, Map.of("topics", List.of(topic)))
                    .ok()
                    .path("token")
                    .asText();
            as("root")
                    .post("/api/groups/" + topic + "/leave", Map.of("token", token))
                    .expect(204);
            values.put("{token}", token);
        }

        call(api, route, values).expect(401);
        for (String key : KEYS) {
            if (!route.allowed().contains(key)) {
                call(as(key), route, values).expect(403);
            }
        }
        assertThat(kafka.readValues(topic)).containsExactly("secret");
        for (String key : route.allowed()) {
            Reply reply = call(as(key), route, values);
            assertThat(reply.status()).as(reply::text).isNotIn(401, 403, 404, 405, 415, 500);
        }
    }

    @Test
    void listingsHoldOnlyWhatTheCallerMaySee() {
        String topic = shopTopic();
        poll("reader", topic, Map.of("topics", List.of(topic))).ok();
        Map.of("/api/topics?internal=true", topic, "/api/groups?internal=true", topic, "/api/pipelines", "shop-counts")
                .forEach((listing, name) -> {
                    assertThat(as("reader").get(listing).ok().toString()).contains(name);
                    assertThat(as("outsider").get(listing).ok().toString()).doesNotContain("shop-");
                });
    }

    @Test
    void aPatternMatchesOnlyReadableTopics() {
        shopTopic();
        String own = kafka.newTopic(Kafka.uniqueName("other"), 1, Map.of());
        kafka.writeValues(own, List.of("own"));
        assertThat(poll("outsider", own, Map.of("pattern", ".*")).ok().findValuesAsText("value"))
                .containsExactly("own");
    }

    @Test
    void aCursorOrTokenGivesItsHolderNothing() {
        String topic = shopTopic();
        String cursor = as("reader")
                .get(records(topic) + "?from=0&limit=1")
                .ok()
                .path("cursor")
                .asText();
        String token = poll("reader", topic, Map.of("pattern", topic))
                .ok()
                .path("token")
                .asText();
        kafka.writeValues(topic, List.of("later"));
        String own = kafka.newTopic(Kafka.uniqueName("other"), 1, Map.of());

        Api outsider = as("outsider");
        outsider.get(records(topic) + "?cursor=" + cursor).expectProblem(403, "forbidden");
        outsider.get(records(own) + "?cursor=" + cursor).expectProblem(400, "invalid-cursor");
        outsider.withHeader("Accept", "text/event-stream")
                .withHeader("Last-Event-ID", cursor)
                .get(records(topic))
                .expectProblem(403, "forbidden");
        assertThat(outsider.post("/api/groups/" + topic + "/poll", Map.of("token", token))
                        .text())
                .doesNotContain("secret", "later");
        outsider.post("/api/groups/" + topic + "/leave", Map.of("token", token));

        var committed = Futures.getUnchecked(
                kafka.admin().listConsumerGroupOffsets(topic).partitionsToOffsetAndMetadata());
        assertThat(committed.values()).allMatch(place -> place.offset() == 0);
    }

    @Test
    void aGroupOnOtherTopicsCannotBeJoinedOrResetWithOnesOwn() {
        String group = shopTopic();
        poll("reader", group, Map.of("topics", List.of(group))).ok();
        List<String> own = List.of(kafka.newTopic(Kafka.uniqueName("other"), 1, Map.of()));

        poll("outsider", group, Map.of("topics", own)).expectProblem(403, "forbidden");
        as("outsider")
                .send("PUT", "/api/groups/" + group + "/offsets", Map.of("to", "latest", "topics", own))
                .expectProblem(403, "forbidden");
    }

    @Test
    void readingAGroupsTopicsGivesNoPowerOverTheGroup() {
        String topic = shopTopic();
        String group = Kafka.uniqueName("payments");
        String path = "/api/groups/" + group;
        String token = poll("root", group, Map.of("topics", List.of(topic)))
                .ok()
                .path("token")
                .asText();
        as("root").post(path + "/leave", Map.of("token", token)).expect(204);
        kafka.writeValues(topic, List.of("for the owner"));

        Api reader = as("reader");
        List.of(
                        reader.send("PUT", path + "/offsets", Map.of("to", "latest")),
                        reader.delete(path),
                        poll("reader", group, Map.of("topics", List.of(topic))),
                        reader.post(path + "/leave", Map.of("token", token)))
                .forEach(reply -> reply.expectProblem(403, "forbidden", "no groups grant", group));

        assertThat(reader.get(path).ok().path("lag").asInt()).isEqualTo(1);
        assertThat(poll("root", group, Map.of("token", token)).ok().findValuesAsText("value"))
                .containsExactly("for the owner");
    }

    @Test
    void aGroupsGrantTakesAnyName() {
        Map<String, Object> reset = Map.of("to", "earliest", "topics", List.of(shopTopic()));

        as("reader")
                .send("PUT", "/api/groups/caisse%20(%C3%A9):1/offsets", reset)
                .ok();
        as("reader")
                .send("PUT", "/api/groups/caisse%20(%C3%A9):10/offsets", reset)
                .expect(403);
    }

    @Test
    void claimingToBeAReplicaGrantsNothing() {
        api.withHeader("Sluice-Forwarded-By", "0")
                .get("/api/pipelines/count/counts")
                .expect(401);
        as("outsider")
                .withHeader("Sluice-Forwarded-By", "0")
                .get("/api/pipelines/count/counts")
                .expect(403);
    }

    @Test
    void internalTopicsAndGroupsCannotBeChanged() {
        String internal = kafka.newTopic(Kafka.uniqueName("sluice-internal"), 1, Map.of());
        Api root = as("root");
        root.post(records(internal), RECORDS).expectProblem(403, "forbidden", "internal");
        root.post("/topics/" + internal, V2, RECORDS).expect(403);
        root.delete("/api/topics/" + internal).expectProblem(403, "forbidden", "internal");
        root.post("/api/topics", Map.of("name", "sluice-count-changelog")).expectProblem(403, "forbidden", "internal");
        for (String group : List.of("sluice", "sluice-internal-replicas")) {
            poll("root", group, Map.of("topics", List.of("shop-text"))).expectProblem(403, "forbidden");
            root.send("PUT", "/api/groups/" + group + "/offsets", Map.of("to", "latest"))
                    .expectProblem(403, "forbidden");
            root.delete("/api/groups/" + group).expectProblem(403, "forbidden");
        }
    }

    @Test
    void aPartialGlobDoesNotTakeInAnInternalTopic() {
        String internal = kafka.newTopic(Kafka.uniqueName("sluice-internal"), 1, Map.of());
        as("reader").get(records(internal)).expectProblem(403, "forbidden");
        as("root").get(records(internal)).ok();
    }

    private Api as(String key) {
        return Keys.as(key, api);
    }

    private String shopTopic() {
        String topic = kafka.newTopic(Kafka.uniqueName("shop"), 1, Map.of());
        kafka.writeValues(topic, List.of("secret"));
        return topic;
    }

    private Reply poll(String key, String group, Map<String, Object> subscription) {
        Map<String, Object> body = new HashMap<>(subscription);
        body.put("wait", 30_000);
        return as(key).post("/api/groups/" + group + "/poll", body);
    }

    private static Reply call(Api caller, Route route, Map<String, String> values) {
        UnaryOperator<String> fill =
                template -> Pattern.compile("\\{\\w+}").matcher(template).replaceAll(name -> values.get(name.group()));
        return caller.send(caller.request(fill.apply(route.path()))
                .header("Content-Type", route.type())
                .method(route.method(), HttpRequest.BodyPublishers.ofString(fill.apply(route.body()))));
    }
}
