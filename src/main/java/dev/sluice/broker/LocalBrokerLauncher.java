package dev.sluice.broker;

import io.quarkus.runtime.LaunchMode;
import io.quarkus.runtime.StartupEvent;
import io.smallrye.config.Config;
import io.smallrye.config.ConfigMapping;
import io.smallrye.config.SmallRyeConfig;
import io.smallrye.config.WithDefault;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.jboss.logging.Logger;

/** Gives dev mode and the standalone profile a broker, unless the user or Dev Services named one. */
@Singleton
class LocalBrokerLauncher {
    private static final Logger LOG = Logger.getLogger(LocalBrokerLauncher.class);
    private static final String BOOTSTRAP_SERVERS = "kafka.bootstrap.servers";

    @ConfigMapping(prefix = "sluice.local-broker")
    interface Settings {
        @WithDefault("false")
        boolean enabled();

        /** The directory of the broker's jars. By default, where the build puts them. */
        Optional<Path> jars();
    }

    /** Runs before any Kafka client reads its settings. */
    void start(@Observes @Priority(0) StartupEvent event, Settings settings, Config config) {
        if (!settings.enabled()
                || config.getOptionalValue(BOOTSTRAP_SERVERS, String.class).isPresent()) {
            return;
        }
        Path directory = config.getValue("sluice.state-dir", Path.class).resolve("broker");
        Path jars = settings.jars().orElseGet(LocalBrokerLauncher::besideTheRunner);
        // A cluster survives a power cut by its copies. One node has only its disk.
        LocalBroker broker =
                LocalBroker.start(BrokerSettings.singleNode(jars, directory, LaunchMode.current() == LaunchMode.NORMAL)
                        .with(Map.of("log.flush.interval.messages", "1")));
        LOG.infof("Started a local Kafka broker at %s, with its data in %s", broker.address(), directory);

        // A system property outlives live reloads. The profile keeps it from tests that dev mode runs in this JVM.
        SmallRyeConfig smallRye = config.unwrap(SmallRyeConfig.class);
        System.setProperty("%" + smallRye.getProfiles().get(0) + "." + BOOTSTRAP_SERVERS, broker.address());
        smallRye.getLatestPropertyNames();
    }

    private static Path besideTheRunner() {
        return Path.of(System.getProperty("java.class.path", ""))
                .toAbsolutePath()
                .resolveSibling("broker");
    }
}
