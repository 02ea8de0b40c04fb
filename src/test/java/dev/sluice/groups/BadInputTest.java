package dev.sluice.groups;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.base.Joiner;
import com.google.common.hash.Hashing;
import com.google.common.util.concurrent.Futures;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.Reply;
import dev.sluice.testing.ServiceTest;
import io.quarkus.test.junit.QuarkusTest;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@QuarkusTest
class BadInputTest extends ServiceTest {
    private final String group = Kafka.uniqueName("g");
    private final String path = "/api/groups/" + group;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                                    | 400 | invalid-request | needs a body
            {}                                    | 400 | invalid-request | "topics" or "pattern"
            {"topics":["t"],"pattern":"t"}        | 400 | invalid-request | not both
            {"token":"a","token":"b"}             | 400 | invalid-request | Duplicate field
            {"topics":"t"}                        | 400 | invalid-request | topics
            {"topic":["t"]}                       | 400 | invalid-request | Unknown field "topic"
            {"topics":["a b"]}                    | 400 | invalid-topic   | "a b"
            {"topics":["missing"]}                | 404 | topic-not-found | "missing"
            {"topics":["t"],"limit":0}            | 400 | invalid-request | limit
            {"topics":["t"],"wait":60001}         | 400 | invalid-request | wait
            {"topics":["t"],"from":"now"}         | 400 | invalid-request | earliest, latest
            {"pattern":"*"}                       | 400 | invalid-request | RE2
            {"pattern":"(a{99}){99}"}             | 422 | limit-exceeded  | max-pattern-cost
            {"token":"http://127.0.0.1/"}         | 400 | invalid-token   | send it unchanged
            """)
    void aWrongPollNamesItsCause(String body, int status, String code, String cause) {
        api.post(path + "/poll", body).expectProblem(status, code, cause);
        api.get(path).expectProblem(404, "group-not-found");
    }

    @Test
    void tooManyTopicsAreRefused() {
        api.post(path + "/poll", Map.of("topics", Client.numbers(0, 1_001)))
                .expectProblem(422, "limit-exceeded", "max-topics");
    }

    @Test
    void aRefusedPollCostsTheMemberNothing() {
        String topic = kafka.newTopic(1);
        kafka.writeValues(topic, Client.numbers(0, 5));
        Client client = Client.of(api, group, topic).with("limit", 2);
        client.poll();

        Client.of(api, group, topic).holding(client.token().substring(1)).send().expectProblem(400, "invalid-token");
        Client.of(api, "another", topic).holding(client.token()).send().expectProblem(400, "invalid-token", "another");
        client.with("topics", List.of("another")).send().expectProblem(400, "invalid-token", "other topics");
        client.with("valueFormat", "java").send().expectProblem(400, "invalid-request", "valueFormat");

        assertThat(client.poll()).containsExactly("2", "3");
        client.leave();
    }

    @Test
    void aDeletedTopicIsNamed() {
        String topic = kafka.newTopic(1);
        Client client = Client.of(api, group, topic);
        client.poll();

        Futures.getUnchecked(kafka.admin().deleteTopics(List.of(topic)).all());

        await().atMost(Client.PATIENCE).untilAsserted(() -> client.send().expectProblem(404, "topic-not-found", topic));
        client.leave();
    }

    @Test
    void madeUpTokensGiveNoServerError() {
        Random random = new Random(3);
        List<String> odd = List.of(
                "", "0", "-1", "2", "99999999999999999999", "127.0.0.1:1", "../..", "é\0", ",", "(", "x".repeat(300));
        for (int i = 0; i < 80; i++) {
            List<String> fields =
                    new ArrayList<>(List.of("1", "seat", "replica", "incarnation", "0", group, "", "matches-nothing"));
            random.ints(2, 0, fields.size()).forEach(field -> fields.set(field, odd.get(random.nextInt(odd.size()))));
            String joined = String.join("\n", fields);
            String token = Base64.getUrlEncoder()
                    .encodeToString(Kafka.bytes(Hashing.crc32().hashString(joined, UTF_8) + "\n" + joined));

            expectNoServerError(api.post(path + "/leave", Map.of("token", token)), joined);
            expectNoServerError(api.post(path + "/poll", Map.of("token", token)), joined);
        }
    }

    @Test
    void madeUpBodiesGiveNoServerError() {
        Random random = new Random(4);
        String topic = kafka.newTopic(1);
        List<String> values = List.of(
                "null",
                "true",
                "0",
                "-1",
                "7",
                "1.5",
                "1e99",
                "99999999999999999999",
                "\"\"",
                "\"latest\"",
                "\"\\ud800\"",
                "\"+1000000000-12-31T23:59:59Z\"",
                "[]",
                "[null]",
                "[[]]",
                "[0]",
                "[-1]",
                "[\"\"]",
                "{}",
                "[\"" + topic + "\"]");
        for (int i = 0; i < 120; i++) {
            String poll = body(
                    random,
                    values,
                    Map.of("pattern", "\"matches-nothing\""),
                    "topics",
                    "pattern",
                    "from",
                    "limit",
                    "wait",
                    "token",
                    "keyFormat");
            expectNoServerError(api.post(path + "/poll", poll), poll);
            String leave = body(random, values, Map.of(), "token");
            expectNoServerError(api.post(path + "/leave", leave), leave);
            String reset = body(
                    random, values, Map.of("to", "0", "topics", "[\"" + topic + "\"]"), "to", "topics", "partitions");
            expectNoServerError(api.send("PUT", path + "/offsets", reset), reset);
        }
    }

    /** One odd field among valid ones. One body in five is cut short. */
    private static String body(Random random, List<String> values, Map<String, String> valid, String... fields) {
        Map<String, String> members = new TreeMap<>(valid);
        members.put(fields[random.nextInt(fields.length)], values.get(random.nextInt(values.size())));
        String body = "{\"" + Joiner.on(",\"").withKeyValueSeparator("\":").join(members) + "}";
        return random.nextInt(5) == 0 ? body.substring(0, random.nextInt(body.length())) : body;
    }

    private void expectNoServerError(Reply reply, String sent) {
        assertThat(reply.status()).as("%s gave %s", sent, reply.text()).isLessThan(500);
        if (reply.status() == 200 && reply.json().has("token")) {
            api.post(path + "/leave", Map.of("token", reply.json().get("token")))
                    .expect(204);
        }
    }
}
