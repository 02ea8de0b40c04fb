package dev.sluice.groups;

import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Streams;
import com.google.common.util.concurrent.Futures;
import dev.sluice.testing.Api;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.Reply;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A group's member as a program on the other side of HTTP sees it. It remembers the last token. */
final class Client {
    static final Duration PATIENCE = Duration.ofSeconds(60);

    private final Api api;
    private final String group;
    private final Map<String, Object> settings;
    private String token;

    Client(Api api, String group, Map<String, Object> settings) {
        this.api = api;
        this.group = group;
        this.settings = settings;
    }

    static Client of(Api api, String group, String topic) {
        return new Client(api, group, Map.of("topics", List.of(topic)));
    }

    static List<String> values(JsonNode page) {
        return Streams.stream(page.get("records"))
                .map(record -> record.get("value").asText())
                .toList();
    }

    static List<String> numbers(int from, int to) {
        return IntStream.range(from, to).mapToObj(String::valueOf).toList();
    }

    /** What the independent client finds committed, by partition number. */
    static Map<Integer, Long> committed(Kafka kafka, String group) {
        return Futures.getUnchecked(
                        kafka.admin().listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata())
                .entrySet()
                .stream()
                .collect(Collectors.toMap(
                        entry -> entry.getKey().partition(),
                        entry -> entry.getValue().offset()));
    }

    Client with(String name, Object value) {
        Map<String, Object> more = new HashMap<>(settings);
        more.put(name, value);
        return new Client(api, group, more).holding(token);
    }

    Client through(Api replica) {
        return new Client(replica, group, settings).holding(token);
    }

    Client holding(String given) {
        token = given;
        return this;
    }

    String token() {
        return token;
    }

    /** Polls, and keeps the old token as if the reply were lost. */
    Reply send() {
        Map<String, Object> body = new HashMap<>(settings);
        body.put("token", token);
        return api.post("/api/groups/" + group + "/poll", body);
    }

    JsonNode pollPage() {
        JsonNode page = send().ok();
        token = page.get("token").asText();
        return page;
    }

    List<String> poll() {
        return values(pollPage());
    }

    /** Polls until there are so many records. The last page stays unacknowledged. */
    List<String> take(int count) {
        List<String> values = new ArrayList<>();
        await().pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(20))
                .atMost(PATIENCE)
                .until(() -> {
                    values.addAll(poll());
                    return values.size() >= count;
                });
        return values;
    }

    Reply sendLeave() {
        return api.post("/api/groups/" + group + "/leave", Map.of("token", token));
    }

    void leave() {
        sendLeave().expect(204);
    }
}
