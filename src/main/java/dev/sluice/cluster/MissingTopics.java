package dev.sluice.cluster;

import com.google.common.collect.Maps;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.CreateTopicsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.config.TopicConfig;
import org.jboss.logging.Logger;

/** Creates the topics that Sluice itself needs, replicated, and with those of their configs that the cluster takes. */
@Singleton
public class MissingTopics {
    private static final Logger LOG = Logger.getLogger(MissingTopics.class);
    /** Without these a topic would lose records. The others only tune it. */
    private static final Set<String> ESSENTIAL_CONFIGS = Set.of(
            TopicConfig.CLEANUP_POLICY_CONFIG, TopicConfig.RETENTION_MS_CONFIG, TopicConfig.RETENTION_BYTES_CONFIG);

    private final Admin admin;
    private final Replication replication;

    MissingTopics(Admin admin, Replication replication) {
        this.admin = admin;
        this.replication = replication;
    }

    /** Blocks. A topic that exists is left as it is, since another replica may have been quicker. */
    public void create(String topic, int partitions, Map<String, String> configs) {
        try {
            NewTopic wanted = replication.applyTo(
                    new NewTopic(topic, Optional.of(partitions), Optional.empty()).configs(configs));
            submit(isAccepted(wanted) ? wanted : withAcceptedConfigs(wanted), false);
        } catch (Problem failure) {
            if (failure.code() != ErrorCode.TOPIC_EXISTS) {
                throw failure.at("The " + KafkaProblems.topic(topic) + " is missing and cannot be created");
            }
        }
    }

    /** An old broker does not know every config, and a managed service's policy forbids some. */
    private NewTopic withAcceptedConfigs(NewTopic wanted) {
        Map<String, String> all = new TreeMap<>(wanted.configs());
        Map<String, String> accepted = new HashMap<>(Maps.filterKeys(all, ESSENTIAL_CONFIGS::contains));
        submit(wanted.configs(accepted), true);
        all.forEach((name, value) -> {
            if (accepted.putIfAbsent(name, value) == null && !isAccepted(wanted)) {
                accepted.remove(name);
                LOG.infof("The cluster does not take %s=%s, so topic %s has its default", name, value, wanted.name());
            }
        });
        return wanted;
    }

    private boolean isAccepted(NewTopic topic) {
        try {
            submit(topic, true);
            return true;
        } catch (Problem refusal) {
            if (refusal.code() == ErrorCode.INVALID_CONFIG || refusal.code() == ErrorCode.INVALID_REQUEST) {
                return false;
            }
            throw refusal;
        }
    }

    private void submit(NewTopic topic, boolean validateOnly) {
        KafkaProblems.await(
                admin.createTopics(List.of(topic), new CreateTopicsOptions().validateOnly(validateOnly))
                        .all(),
                KafkaProblems.topic(topic.name()));
    }
}
