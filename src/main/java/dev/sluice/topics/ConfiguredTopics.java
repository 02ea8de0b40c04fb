package dev.sluice.topics;

import dev.sluice.cluster.KafkaProblems;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import io.quarkus.runtime.StartupEvent;
import io.smallrye.config.ConfigMapping;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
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

    void create(@Observes StartupEvent event, Settings settings, Admin admin) {
        settings.topics()
                .forEach((name, topic) -> topic.partitions().ifPresent(partitions -> {
                    try {
                        KafkaProblems.await(
                                admin.createTopics(
                                                List.of(new NewTopic(name, Optional.of(partitions), Optional.empty())))
                                        .all(),
                                KafkaProblems.topic(name));
                    } catch (Problem problem) {
                        if (problem.code() != ErrorCode.TOPIC_EXISTS) {
                            LOG.warnf(
                                    "The configured %s was not created. %s",
                                    KafkaProblems.topic(name), problem.detail());
                        }
                    }
                }));
    }
}
