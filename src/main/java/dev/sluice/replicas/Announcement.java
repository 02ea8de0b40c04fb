package dev.sluice.replicas;

import java.net.URI;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where a replica listens. It travels as the client id of the replica's member in the replicas' consumer group. */
record Announcement(String replicaId, URI address) {
    private static final Pattern CLIENT_ID = Pattern.compile("sluice-replica-(\\p{XDigit}+)@(https?://\\S+:\\d+)");

    String clientId() {
        return "sluice-replica-" + replicaId + "@" + address;
    }

    static Optional<Announcement> of(String clientId) {
        Matcher parts = CLIENT_ID.matcher(clientId);
        return parts.matches()
                ? Optional.of(new Announcement(parts.group(1), URI.create(parts.group(2))))
                : Optional.empty();
    }
}
