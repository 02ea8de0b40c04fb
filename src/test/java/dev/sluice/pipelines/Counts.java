package dev.sluice.pipelines;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.primitives.Longs;
import dev.sluice.testing.Api;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.Reply;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One word count pipeline of a running service, as its users see it. */
record Counts(Api api, String pipeline) {
    static final Duration PATIENCE = Duration.ofMinutes(2);

    static Map<String, String> settings(String name, String type, String source, String target) {
        String prefix = "sluice.pipelines." + name;
        return Map.of(prefix + ".type", type, prefix + ".source", source, prefix + ".target", target);
    }

    Reply query(String suffix) {
        return api.get("/api/pipelines/" + pipeline + "/counts" + suffix);
    }

    JsonNode view() {
        return api.get("/api/pipelines/" + pipeline).ok();
    }

    long of(String word) {
        return query("/" + URLEncoder.encode(word, UTF_8)).ok().path("count").asLong();
    }

    /** In the order of the answer. */
    Map<String, Long> top(String parameters) {
        Map<String, Long> counts = new LinkedHashMap<>();
        query("?" + parameters)
                .ok()
                .path("counts")
                .forEach(count -> counts.put(
                        count.path("word").asText(), count.path("count").asLong()));
        return counts;
    }

    /** Waits until the pipeline, of whatever type, has committed everything written so far. */
    JsonNode caughtUp() {
        return await().atMost(PATIENCE)
                .pollDelay(Duration.ZERO)
                .until(
                        this::view,
                        view -> view.path("lag").asLong(1) == 0
                                && view.path("state").asText().equals("RUNNING"));
    }

    /** Waits for a state, and gives its reason. */
    String awaitState(String state) {
        return await().atMost(PATIENCE)
                .pollDelay(Duration.ZERO)
                .until(this::view, view -> view.path("state").asText().equals(state))
                .path("reason")
                .asText();
    }

    /** Waits until these are all the counts. There may be 1,000 at most. */
    void awaitExactly(Map<String, Long> expected) {
        await().atMost(PATIENCE).untilAsserted(() -> assertThat(top("top=1000")).isEqualTo(expected));
    }

    /** The last total of each word in a target. */
    static Map<String, Long> inTopic(Kafka kafka, String topic) {
        Map<String, Long> totals = new HashMap<>();
        kafka.read(topic, record -> totals.put(Kafka.text(record.key()), Longs.fromByteArray(record.value())));
        return totals;
    }

    static List<Map.Entry<String, Long>> highest(Map<String, Long> counts, String prefix, int top) {
        return counts.entrySet().stream()
                .filter(count -> count.getKey().startsWith(prefix))
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed().thenComparing(Map.Entry.comparingByKey()))
                .limit(top)
                .toList();
    }
}
