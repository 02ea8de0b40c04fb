package dev.sluice.benchmark;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.testing.Api;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.Reply;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** Orders and exact revenue by key: computed from the events, or read back from a contender. */
final class Rows {
    private final Map<String, Measures> rows = new HashMap<>();
    private long events;

    private record Measures(long orders, BigDecimal revenue) {
        /** Throws if the revenue has fractions of a cent. */
        static Measures of(JsonNode value) {
            return new Measures(
                    value.required("orders").longValue(),
                    value.required("revenue").decimalValue().setScale(2));
        }

        Measures plus(Measures other) {
            return new Measures(orders + other.orders, revenue.add(other.revenue));
        }
    }

    /** What is left of rows to compare. */
    record Summary(long events, int rows, String digest) {}

    static String keyInWindow(Instant start, String key) {
        return start.getEpochSecond() + " " + key;
    }

    static Rows of(Stream<Event> events, Function<Event, String> groupBy) {
        Rows sums = new Rows();
        events.forEach(event -> {
            sums.rows.merge(groupBy.apply(event), new Measures(1, event.amount()), Measures::plus);
            sums.events++;
        });
        return sums;
    }

    /** The last update of each key. */
    static Rows ofTopic(Kafka kafka, String topic) {
        Rows latest = new Rows();
        kafka.read(topic, update -> {
            try {
                latest.put(Kafka.text(update.key()), Reply.JSON.readTree(update.value()));
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        });
        return latest;
    }

    /** Pages through each of Sluice's windows. */
    static Rows ofWindows(Api api, List<Instant> starts) {
        Rows windows = new Rows();
        for (Instant start : starts) {
            String query = "/api/pipelines/p/rows?limit=10000&from=" + start + "&to=" + start.plus(Events.WINDOW);
            JsonNode page = api.get(query).ok();
            while (true) {
                page.required("rows")
                        .forEach(row ->
                                windows.put(keyInWindow(start, row.get("key").asText()), row.get("value")));
                if (page.required("end").asBoolean()) {
                    break;
                }
                page = api.get(query + "&cursor=" + page.get("cursor").asText()).ok();
            }
        }
        return windows;
    }

    private void put(String key, JsonNode value) {
        Measures now = Measures.of(value);
        Measures before = rows.put(key, now);
        events += now.orders() - (before == null ? 0 : before.orders());
    }

    long events() {
        return events;
    }

    Summary summary() {
        Digest digest = new Digest();
        rows.forEach((key, measures) -> digest.add((key + measures).hashCode()));
        return new Summary(events, rows.size(), digest.toString());
    }
}
