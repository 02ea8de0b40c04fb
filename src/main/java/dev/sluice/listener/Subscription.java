package dev.sluice.listener;

import dev.sluice.cluster.DeploymentConfig;
import dev.sluice.cluster.InternalNames;
import dev.sluice.cluster.TopicInfo;
import dev.sluice.problem.Problem;
import io.quarkus.runtime.configuration.ConfigurationException;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/** What the listener reads, as which group, and where rejected records go. Settings that cannot work stop start-up. */
@Singleton
class Subscription {
    private final List<String> topics;
    private final @Nullable String pattern;
    private final String group;
    private final String deadLetterTopic;

    Subscription(ListenerConfig config, DeploymentConfig deployment, InternalNames internalNames) {

        group = config.group().orElse(internalNames.listenerGroup());
        deadLetterTopic = config.deadLetterTopic().orElse(internalNames.deadLetterTopic());
        if (!config.enabled()) {
            topics = List.of();
            pattern = null;
            return;
        }
        require(config.topics().isEmpty() || config.pattern().isEmpty(), "topics", "excludes sluice.listener.pattern");
        topics = config.topics().orElse(List.of()).stream().map(String::strip).toList();
        pattern = config.pattern()
                .or(() -> config.fallbackPattern().filter(unused -> topics.isEmpty()))
                .map(given -> fenced(given, deployment.applicationId(), internalNames.of(""), deadLetterTopic))
                .orElse(null);

        require(isOn() || config.target().isEmpty(), "target", "needs sluice.listener.topics or .pattern");
        topics.forEach(topic -> checkName("topics", topic));
        checkName("dead-letter-topic", deadLetterTopic);
        require(!topics.contains(deadLetterTopic), "topics", "names the dead-letter topic, which would feed itself");
        require(!internalNames.isInternalTopic(deadLetterTopic), "dead-letter-topic", "names an internal topic");
        require(!internalNames.isInternalGroup(group), "group", "names a group that Sluice uses itself");
        require(config.concurrency() > 0, "concurrency", "must be at least 1");
        require(config.batchRecords() > 0, "batch-records", "must be at least 1");
        require(config.timeout().toMillis() > 0, "timeout", "must be above 0");
        require(config.maxBackoff().toMillis() > 0, "max-backoff", "must be above 0");
    }

    boolean isOn() {
        return pattern != null || !topics.isEmpty();
    }

    String deadLetterTopic() {
        return deadLetterTopic;
    }

    Map<String, String> asChannelAttributes() {
        if (pattern != null) {
            return Map.of("group.id", group, "topic", pattern, "pattern", "true");
        }
        return isOn() ? Map.of("group.id", group, "topics", String.join(",", topics)) : Map.of("group.id", group);
    }

    /** The consumer takes only a pattern, so what {@link InternalNames#isInternalTopic} decides is spelt out in it. */
    static String fenced(String pattern, String applicationId, String internalPrefix, String deadLetterTopic) {
        try {
            return "(?!__|" + Pattern.quote(internalPrefix) + "|" + Pattern.quote(applicationId)
                    + "(?:-.*)?-(?:changelog|repartition)$|" + Pattern.quote(deadLetterTopic) + "$)(?:"
                    + Pattern.compile(pattern) + ")";
        } catch (PatternSyntaxException malformed) {
            throw new ConfigurationException(
                    "sluice.listener.pattern is not a regular expression: " + malformed.getMessage());
        }
    }

    private static void checkName(String setting, String topic) {
        try {
            TopicInfo.checkName(topic);
        } catch (Problem invalid) {
            throw new ConfigurationException("sluice.listener." + setting + ": " + invalid.detail());
        }
    }

    private static void require(boolean holds, String setting, String complaint) {
        if (!holds) {
            throw new ConfigurationException("sluice.listener." + setting + " " + complaint);
        }
    }
}
