package dev.sluice.record;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Longs;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;

/** The headers that say where a dead letter came from. Pipelines and the listener share a topic, and so these names. */
public final class DeadLetterHeaders {
    private static final String PREFIX = "sluice.dead-letter.";

    private DeadLetterHeaders() {}

    public static void add(Headers headers, String name, Object value) {
        headers.add(PREFIX + name, value.toString().getBytes(UTF_8));
    }

    /**
     * Those that the dead letter's writer added, by name. The record's own come before them, and may look the same, so
     * a {@code pipeline} counts only where a writer puts it: just before the last reason.
     */
    public static Map<String, String> of(Headers headers) {
        Map<String, String> added = new HashMap<>();
        Header[] all = headers.toArray();
        String later = "";
        for (int at = all.length - 1; at >= 0 && all[at].key().startsWith(PREFIX) && all[at].value() != null; at--) {
            String name = all[at].key().substring(PREFIX.length());
            if (added.containsKey(name) || (name.equals("pipeline") && !later.equals("reason"))) {
                break;
            }
            added.put(name, new String(all[at].value(), UTF_8));
            if (name.equals("pipeline")) {
                break;
            }
            later = name;
        }
        return added;
    }

    /** A dead letter's {@code reason}, and its {@code origin} if it has one, as members of JSON. */
    public static Map<String, Object> asMembers(Headers headers) {
        Map<String, String> added = of(headers);
        Map<String, Object> members = new LinkedHashMap<>(Map.of("reason", added.getOrDefault("reason", "")));
        if (added.containsKey("topic")) {
            Map<String, Object> origin = new LinkedHashMap<>(Map.of("topic", added.get("topic")));
            for (String name : List.of("partition", "offset", "timestamp")) {
                origin.put(name, Longs.tryParse(added.getOrDefault(name, "")));
            }
            members.put("origin", origin);
        }
        return members;
    }
}
