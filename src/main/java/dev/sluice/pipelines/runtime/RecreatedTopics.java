package dev.sluice.pipelines.runtime;

import static java.util.Objects.requireNonNull;

import dev.sluice.cluster.KafkaProblems;
import dev.sluice.problem.Problem;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.common.config.ConfigResource;
import org.jboss.logging.Logger;

/**
 * Mends a topic that came back after a delete. With {@code auto.create.topics.enable}, a stream thread's producer brings it
 * back before Sluice can, with the brokers' defaults. Blocks.
 */
@Singleton
class RecreatedTopics {
    private static final Logger LOG = Logger.getLogger(RecreatedTopics.class);

    private final Admin admin;

    RecreatedTopics(Admin admin) {
        this.admin = admin;
    }

    /** What the topic sets itself stands, as someone has chosen it. */
    void configure(String topic, Map<String, String> wanted) {
        ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
        Config current = requireNonNull(
                KafkaProblems.await(admin.describeConfigs(List.of(resource)).all(), KafkaProblems.topic(topic))
                        .get(resource));
        wanted.forEach((name, value) -> {
            ConfigEntry entry = current.get(name);
            if (entry != null && entry.source() != ConfigEntry.ConfigSource.DYNAMIC_TOPIC_CONFIG) {
                set(resource, new ConfigEntry(name, value));
            }
        });
    }

    /** One at a time, so that a config which a policy forbids does not hold up the others. */
    private void set(ConfigResource topic, ConfigEntry config) {
        try {
            KafkaProblems.await(
                    admin.incrementalAlterConfigs(
                                    Map.of(topic, List.of(new AlterConfigOp(config, AlterConfigOp.OpType.SET))))
                            .all(),
                    KafkaProblems.topic(topic.name()));
        } catch (Problem failure) {
            if (failure.code().isTemporary()) {
                throw failure;
            }
            LOG.warnf(
                    "Topic %s was created again, and cannot get %s=%s back: %s",
                    topic.name(), config.name(), config.value(), failure.detail());
        }
    }

    void grow(String topic, int partitions) {
        KafkaProblems.await(
                admin.createPartitions(Map.of(topic, NewPartitions.increaseTo(partitions)))
                        .all(),
                KafkaProblems.topic(topic));
    }
}
