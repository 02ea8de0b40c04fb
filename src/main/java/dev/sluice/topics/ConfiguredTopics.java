package dev.sluice.topics;

import dev.sluice.cluster.MissingTopics;
import dev.sluice.problem.Problem;
import io.quarkus.runtime.StartupEvent;
import io.smallrye.config.ConfigMapping;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import jakarta.interceptor.Interceptor;
import java.util.Map;
import java.util.Optional;
import org.jboss.logging.Logger;

/** Creates the topics whose settings ask for it, such as dev mode's example. */
@Singleton
class ConfiguredTopics {
    private static final Logger LOG = Logger.getLogger(ConfiguredTopics.class);

    @ConfigMapping(prefix = "sluice")
    interface Settings {
        Map<String, Topic> topics();

        interface Topic {
            /** When set, the topic is created at start-up if it is missing. */
            Optional<Integer> partitions();
        }
    }

    /** Runs after the local broker has started, and before a channel looks for its topic. */
    void create(
            @Observes @Priority(Interceptor.Priority.LIBRARY_BEFORE - 1) StartupEvent event,
            Settings settings,
            MissingTopics missing) {
        settings.topics()
                .forEach((name, topic) -> topic.partitions().ifPresent(partitions -> {
                    try {
                        missing.create(name, partitions, Map.of());
                    } catch (Problem problem) {
                        LOG.warn(problem.detail());
                    }
                }));
    }
}
