package dev.sluice.produce.send;

import com.google.common.base.Strings;
import dev.sluice.cluster.OwnChannels;
import dev.sluice.cluster.SettingNames;
import io.quarkus.runtime.StartupEvent;
import io.quarkus.runtime.configuration.ConfigurationException;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.eclipse.microprofile.config.Config;
import org.eclipse.microprofile.config.ConfigValue;
import org.jboss.logging.Logger;

/** Stops the start on a setting of the {@code records} channel that would have no effect, and names the one that has. */
@Singleton
public class RecordsChannelCheck {
    private static final Logger LOG = Logger.getLogger(RecordsChannelCheck.class);
    private static final String CHANNEL = "mp.messaging.outgoing." + OwnChannels.RECORDS + ".";
    private static final String CONNECTOR = "mp.messaging.connector.smallrye-kafka.";
    private static final String ALL_CLIENTS = "kafka.";

    /** The promises about writes rest on these, so the channel has its own in the application's properties. */
    private static final List<String> NOT_INHERITED = List.of(
            ProducerConfig.ACKS_CONFIG,
            ProducerConfig.ENABLE_IDEMPOTENCE_CONFIG,
            ProducerConfig.REQUEST_TIMEOUT_MS_CONFIG,
            ProducerConfig.MAX_BLOCK_MS_CONFIG);

    private final Config config;

    private record Given(String name, String value) {}

    RecordsChannelCheck(Config config) {
        this.config = config;
    }

    /** Runs before the local broker starts, and before the channel is made. */
    void check(@Observes @Priority(-1) StartupEvent event) {
        refuse(faults());
        overridden().forEach(LOG::info);
    }

    List<String> faults() {
        List<String> faults = new ArrayList<>();
        for (UnsupportedSetting setting : UnsupportedSetting.ALL) {
            (setting.inherited() ? effective(setting.key()) : first(setting.key(), CHANNEL))
                    .filter(given -> !setting.allows(given.value()))
                    .ifPresent(given -> faults.add(given.name() + ": " + setting.instead()));
        }
        String servers = ProducerConfig.BOOTSTRAP_SERVERS_CONFIG;
        first(servers, CHANNEL, CONNECTOR)
                .filter(given -> !isAlsoUnder(ALL_CLIENTS, servers, given))
                .ifPresent(given -> faults.add(
                        given.name() + ": use kafka.bootstrap.servers, where Sluice looks topics up and reads them"));
        return faults;
    }

    /** Such a setting is no fault, since it serves the other clients. */
    List<String> overridden() {
        return NOT_INHERITED.stream()
                .flatMap(key -> first(key, CONNECTOR, ALL_CLIENTS)
                        .filter(given -> !isAlsoUnder(CHANNEL, key, given))
                        .map(given -> given.name() + " does not apply to writes over HTTP; " + CHANNEL + key + " does")
                        .stream())
                .toList();
    }

    /** For what a bean has added, such as a {@code kafka-configuration} or a customizer. */
    void checkProducer(Map<String, Object> settings) {
        refuse(UnsupportedSetting.ALL.stream()
                .filter(setting -> ProducerConfig.configNames().contains(setting.key()))
                .filter(setting -> !setting.allows(String.valueOf(settings.getOrDefault(setting.key(), ""))))
                .map(setting -> nameOf(setting.key()) + ": " + setting.instead())
                .toList());
    }

    /** The setting from which the channel has this key. */
    public String nameOf(String key) {
        return effective(key).map(Given::name).orElse(CHANNEL + key);
    }

    private static void refuse(List<String> faults) {
        if (!faults.isEmpty()) {
            throw new ConfigurationException(
                    "Writes over HTTP cannot follow these settings:\n  " + String.join("\n  ", faults));
        }
    }

    private boolean isAlsoUnder(String prefix, String key, Given given) {
        return first(key, prefix).map(Given::value).equals(Optional.of(given.value()));
    }

    private Optional<Given> effective(String key) {
        return first(key, CHANNEL, CONNECTOR, ALL_CLIENTS);
    }

    private Optional<Given> first(String key, String... prefixes) {
        return Stream.of(prefixes)
                .map(prefix -> given(prefix + key))
                .filter(given -> !given.value().isEmpty())
                .findFirst();
    }

    private Given given(String name) {
        ConfigValue value = config.getConfigValue(name);
        return new Given(
                SettingNames.asWritten(name, value),
                Strings.nullToEmpty(value.getValue()).strip());
    }
}
