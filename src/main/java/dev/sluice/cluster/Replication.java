package dev.sluice.cluster;

import static dev.sluice.cluster.KafkaProblems.ifGiven;

import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.CreateTopicsOptions;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.config.TopicConfig;
import org.eclipse.microprofile.config.Config;

/** Chooses how many copies a new topic gets. Kafka's own default is one, however many brokers there are. Blocks. */
@Singleton
public class Replication {
    private static final int SAFE_COPIES = 3;

    private final Admin admin;
    private final Optional<Integer> configured;

    Replication(Admin admin, Config config) {
        this.admin = admin;
        this.configured = config.getOptionalValue("kafka-streams.replication.factor", Integer.class)
                .filter(copies -> copies > 0);
    }

    /** A topic that names no replication factor gets three copies where there are three brokers, or a higher default. */
    public NewTopic applyTo(NewTopic topic) {
        if (topic.replicationFactor() > 0) {
            return topic;
        }
        int copies = configured.orElseGet(() -> Math.min(SAFE_COPIES, brokers()));
        if (configured.isEmpty() && (copies == 1 || defaultCopies(topic.name()) >= copies)) {
            return topic;
        }
        Map<String, String> configs = new HashMap<>(Objects.requireNonNullElse(topic.configs(), Map.of()));
        if (copies >= SAFE_COPIES) {
            // Or a write could be acknowledged with one copy, while the other two lag.
            configs.putIfAbsent(TopicConfig.MIN_IN_SYNC_REPLICAS_CONFIG, "2");
        }
        return new NewTopic(
                        topic.name(), Optional.of(topic.numPartitions()).filter(count -> count > 0), Optional.of((short)
                                copies))
                .configs(configs);
    }

    /** Those that are down just now count too, where the cluster is new enough to list them. */
    private int brokers() {
        return ifGiven(admin.describeCluster(new DescribeClusterOptions().includeFencedBrokers(true))
                        .nodes())
                .orElseGet(() -> KafkaProblems.await(admin.describeCluster().nodes(), "the cluster"))
                .size();
    }

    /** Zero where ACLs hide it, or a policy refuses it. */
    private int defaultCopies(String topic) {
        return ifGiven(admin.createTopics(
                                List.of(new NewTopic(topic, Optional.empty(), Optional.empty())),
                                new CreateTopicsOptions().validateOnly(true))
                        .replicationFactor(topic))
                .orElse(0);
    }
}
