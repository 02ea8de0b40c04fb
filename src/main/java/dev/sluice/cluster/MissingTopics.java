package dev.sluice.cluster;

import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;

/** Creates the topics that Sluice itself needs. */
@Singleton
public class MissingTopics {
    private final Admin admin;

    MissingTopics(Admin admin) {
        this.admin = admin;
    }

    /** Blocks. A topic that exists is left as it is, since another replica may have been quicker. */
    public void create(String topic, int partitions, Map<String, String> configs) {
        NewTopic wanted = new NewTopic(topic, Optional.of(partitions), Optional.empty()).configs(configs);
        String subject = KafkaProblems.topic(topic);
        try {
            KafkaProblems.await(admin.createTopics(List.of(wanted)).all(), subject);
        } catch (Problem failure) {
            if (failure.code() != ErrorCode.TOPIC_EXISTS) {
                throw failure.at("The " + subject + " is missing and cannot be created");
            }
        }
    }
}
