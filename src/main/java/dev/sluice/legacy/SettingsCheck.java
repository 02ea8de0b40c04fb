package dev.sluice.legacy;

import com.google.common.base.Strings;
import com.google.common.collect.ImmutableSortedSet;
import dev.sluice.cluster.SettingNames;
import io.quarkus.runtime.StartupEvent;
import io.quarkus.runtime.configuration.ConfigurationException;
import io.smallrye.reactive.messaging.kafka.KafkaConnector;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.eclipse.microprofile.config.Config;
import org.eclipse.microprofile.config.ConfigValue;
import org.jboss.logging.Logger;

/**
 * Kafka ignores a key that it does not know. So a 0.8 key or a near miss in Sluice's own Kafka settings stops start-up,
 * and any other unknown key, which a plug-in may read, gets a warning. A developer's channel starts as it would in any
 * Quarkus application, so there the first kind gets the warning.
 */
@Singleton
class SettingsCheck {
    private static final Logger LOG = Logger.getLogger(SettingsCheck.class);
    private static final String CUSTOM_KEYS = "sluice.legacy.custom-keys";

    /** Families of keys that Kafka, SmallRye or Sluice read without declaring each one. */
    private static final List<String> OPEN_ENDED = List.of(
            "config.providers.*",
            "metrics.context.*",
            "internal.*",
            "topic.*",
            "client.tag.*",
            "dead-letter-queue.*",
            "delayed-retry-topic.*",
            "checkpoint.*",
            "reply.*",
            "sluice.*");

    record Findings(List<String> faults, List<String> unknown, List<String> warnings) {}

    /** Runs before the local broker starts, and before any client reads its settings. */
    void check(@Observes @Priority(-1) StartupEvent event, Config config, LegacyConfig settings) {
        Findings findings = inspect(config, settings.customKeys().orElse(List.of()));
        if (!findings.faults().isEmpty()) {
            throw new ConfigurationException(
                    "Kafka would ignore or refuse these settings:\n  " + String.join("\n  ", findings.faults()));
        }
        findings.warnings().forEach(LOG::warn);
        if (!findings.unknown().isEmpty()) {
            LOG.warnf(
                    "Kafka does not know %s. If a plug-in reads them, list their keys in %s",
                    findings.unknown(), CUSTOM_KEYS);
        }
    }

    static Findings inspect(Config config, List<String> customKeys) {
        Findings findings = new Findings(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        Set<String> names = ImmutableSortedSet.copyOf(config.getPropertyNames());
        for (String name : names) {
            // Quarkus lists a channel's setting under both of its prefixes.
            if (name.startsWith("quarkus.messaging.") && names.contains(name.replaceFirst("quarkus", "mp"))) {
                continue;
            }
            KafkaSetting.named(name)
                    .filter(setting -> !isAmong(setting.key(), customKeys) && isForKafka(setting, config))
                    .ifPresent(setting -> inspect(setting, name, config.getConfigValue(name), findings));
        }
        return findings;
    }

    private static boolean isForKafka(KafkaSetting setting, Config config) {
        return setting.foreignChannel() == null
                || KafkaConnector.CONNECTOR_NAME.equals(config.getConfigValue(setting.foreignChannel() + "connector")
                        .getValue());
    }

    private static void inspect(KafkaSetting setting, String name, ConfigValue given, Findings findings) {
        String value = Strings.nullToEmpty(given.getValue()).strip();
        if (value.isEmpty()) {
            return;
        }
        String shown = SettingNames.asWritten(name, given);
        Optional<String> fault = setting.isKnown() ? oldValue(setting, value) : wrongKey(setting, value);
        boolean own = setting.foreignChannel() == null;
        fault.ifPresent(reason -> (own ? findings.faults() : findings.warnings()).add(shown + " " + reason));
        // Kubernetes and Kafka's scripts have many KAFKA_ variables of their own.
        if (own
                && fault.isEmpty()
                && !setting.isKnown()
                && !isAmong(setting.key(), OPEN_ENDED)
                && !shown.startsWith("KAFKA_")) {
            findings.unknown().add(shown);
        }
    }

    private static Optional<String> oldValue(KafkaSetting setting, String value) {
        return KafkaSetting.oldKey(setting.key()).flatMap(old -> {
            if (value.startsWith("kafka.producer.")) {
                return Optional.of("names a Kafka 0.8 class. " + old.advice());
            }
            String converted = old.convert().apply(value);
            boolean stillTaken = converted == null || converted.equals(value) || value.equals("-1");
            return stillTaken
                    ? Optional.empty()
                    : Optional.of("has the Kafka 0.8 value " + value + ". Today it is " + converted + ".");
        });
    }

    private static Optional<String> wrongKey(KafkaSetting setting, String value) {
        Optional<OldKey> old = KafkaSetting.oldKey(setting.key());
        if (old.isPresent()) {
            String converted = old.get().convert().apply(value);
            return Optional.of("is a Kafka 0.8 key. " + old.get().fate()
                    + (converted == null || converted.equals(value) ? "" : " Its value becomes " + converted + "."));
        }
        return setting.meant()
                .map(meant -> "looks like a misspelling of " + meant
                        + KafkaSetting.oldKey(meant)
                                .filter(key -> !setting.known().contains(meant))
                                .map(key -> ", a Kafka 0.8 key. " + key.fate())
                                .orElse(".")
                        + " If a plug-in reads it, add " + setting.key() + " to " + CUSTOM_KEYS + ".");
    }

    private static boolean isAmong(String key, List<String> patterns) {
        String dotted = Spelling.dotted(key);
        return patterns.stream()
                .map(Spelling::dotted)
                .anyMatch(pattern -> pattern.endsWith("*")
                        ? dotted.startsWith(pattern.substring(0, pattern.length() - 1))
                        : dotted.equals(pattern));
    }
}
