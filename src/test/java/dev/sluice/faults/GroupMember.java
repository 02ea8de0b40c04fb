package dev.sluice.faults;

import com.google.common.collect.Multiset;
import dev.sluice.testing.Reply;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;

/** Polls as the manual's loop does, at whichever replica. */
final class GroupMember {
    private final Replicas replicas;
    private final List<String> topics;
    private final Multiset<String> received;
    private final Random random;
    private String token = "";

    GroupMember(Replicas replicas, List<String> topics, Multiset<String> received, long seed) {
        this.replicas = replicas;
        this.topics = topics;
        this.received = received;
        this.random = new Random(seed);
    }

    void poll() {
        Clients.unlessCutOff(() -> replicas.any(random)
                        .api()
                        .post(
                                "/api/groups/workers/poll",
                                Map.of("topics", topics, "wait", 1_000, "limit", 2_000, "token", token)))
                // For a moment one of the topics does not exist.
                .filter(reply -> !Set.of(404, 429, 503).contains(reply.status()))
                .map(Reply::ok)
                .ifPresent(page -> {
                    page.get("records")
                            .forEach(record -> received.add(record.get("value").asText()));
                    token = page.get("token").asText();
                });
    }
}
