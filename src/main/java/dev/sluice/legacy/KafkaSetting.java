package dev.sluice.legacy;

import com.google.common.base.Ascii;
import dev.sluice.cluster.OwnChannels;
import io.smallrye.reactive.messaging.annotations.ConnectorAttribute;
import io.smallrye.reactive.messaging.annotations.ConnectorAttribute.Direction;
import io.smallrye.reactive.messaging.kafka.KafkaConnector;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.streams.StreamsConfig;
import org.jspecify.annotations.Nullable;

/**
 * A setting that may reach a Kafka client.
 *
 * @param key the part of the name that the client sees
 * @param known the keys that have an effect here
 * @param foreignChannel the prefix of its channel's settings, if that is a developer's channel
 */
record KafkaSetting(String key, Set<String> known, @Nullable String foreignChannel) {
    private static final List<Client> BOTH = List.of(Client.values());
    private static final Set<String> ANY_CLIENT =
            union(Client.PRODUCER.currentKeys(), Client.CONSUMER.currentKeys(), AdminClientConfig.configNames());
    private static final Set<String> STREAMS =
            union(ANY_CLIENT, StreamsConfig.configDef().names());
    private static final Set<String> INCOMING =
            union(Client.CONSUMER.currentKeys(), channelAttributes(Direction.INCOMING));
    private static final Set<String> OUTGOING =
            union(Client.PRODUCER.currentKeys(), channelAttributes(Direction.OUTGOING));
    private static final Set<String> ANYWHERE = union(STREAMS, INCOMING, OUTGOING);

    // An environment variable's name comes with a dot for each underscore, also where a dash is meant.
    private static final Pattern OF_STREAMS = Pattern.compile("kafka[-.]streams\\.(.+)");
    private static final Pattern OF_STREAMS_CLIENT =
            Pattern.compile("(?:(?:main\\.|restore\\.|global\\.)?consumer|producer|admin)\\.(.+)");
    private static final Pattern OF_CONNECTOR =
            Pattern.compile("mp\\.messaging\\.connector\\.smallrye[-.]kafka\\.(.+)");
    private static final Pattern OF_CHANNEL =
            Pattern.compile("(?:mp|quarkus)\\.messaging\\.(incoming|outgoing)\\.(\"[^\"]+\"|[^.]+)\\.(.+)");

    private KafkaSetting(String key, Set<String> known) {
        this(key, known, null);
    }

    static Optional<KafkaSetting> named(String name) {
        Matcher match = OF_STREAMS.matcher(name);
        if (match.matches()) {
            String key = match.group(1);
            Matcher client = OF_STREAMS_CLIENT.matcher(key);
            // producer.type and consumer.id only look as if they had a prefix.
            return Optional.of(
                    client.matches() && BOTH.stream().noneMatch(kind -> kind.knows(key))
                            ? new KafkaSetting(client.group(1), ANY_CLIENT)
                            : new KafkaSetting(key, STREAMS));
        }
        if (match.usePattern(OF_CONNECTOR).matches()) {
            return Optional.of(new KafkaSetting(match.group(1), ANYWHERE));
        }
        if (match.usePattern(OF_CHANNEL).matches()) {
            return Optional.of(new KafkaSetting(
                    match.group(3),
                    match.group(1).equals("incoming") ? INCOMING : OUTGOING,
                    OwnChannels.contains(match.group(2)) ? null : name.substring(0, match.start(3))));
        }
        if (name.startsWith("kafka.")) {
            // Quarkus respells these keys so before it hands them on.
            String key = Ascii.toLowerCase(name.substring("kafka.".length())).replace('_', '.');
            return Optional.of(new KafkaSetting(key, ANYWHERE));
        }
        return Optional.empty();
    }

    boolean isKnown() {
        return known.contains(key) || known.stream().map(Spelling::dotted).anyMatch(key::equals);
    }

    static Optional<OldKey> oldKey(String name) {
        return BOTH.stream()
                .map(client -> client.oldKeys().get(name))
                .filter(Objects::nonNull)
                .findFirst();
    }

    /** The key, of today or of 0.8, that this one is a slip away from. */
    Optional<String> meant() {
        Set<String> candidates = new HashSet<>(known);
        BOTH.forEach(client -> candidates.addAll(client.oldKeys().keySet()));
        return Spelling.nearest(key, candidates);
    }

    private static Set<String> channelAttributes(Direction direction) {
        Set<String> names = new HashSet<>(Set.of(
                "connector", "enabled", "concurrency", "pausable", "initially-paused", "tls-configuration-name"));
        for (ConnectorAttribute attribute : KafkaConnector.class.getAnnotationsByType(ConnectorAttribute.class)) {
            if (attribute.direction() == direction || attribute.direction() == Direction.INCOMING_AND_OUTGOING) {
                names.add(attribute.name());
            }
        }
        return names;
    }

    @SafeVarargs
    private static Set<String> union(Set<String>... sets) {
        Set<String> all = new HashSet<>();
        for (Set<String> set : sets) {
            all.addAll(set);
        }
        return all;
    }
}
