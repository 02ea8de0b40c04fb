package dev.sluice.topics;

import dev.sluice.cluster.KafkaProblems;
import dev.sluice.cluster.Replication;
import dev.sluice.cluster.TopicDeletion;
import dev.sluice.cluster.TopicDependent;
import dev.sluice.cluster.TopicDirectory;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import io.quarkus.arc.All;
import jakarta.enterprise.event.Event;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.config.ConfigResource;

/** Creates, changes and deletes topics. Each call blocks until the cluster has answered. */
@Singleton
class TopicAdministration {
    private final Admin admin;
    private final Replication replication;
    private final TopicCatalog catalog;
    private final TopicDirectory directory;
    private final List<TopicDependent> dependents;
    private final Event<TopicDeletion> deletions;

    TopicAdministration(
            Admin admin,
            Replication replication,
            TopicCatalog catalog,
            TopicDirectory directory,
            @All List<TopicDependent> dependents,
            Event<TopicDeletion> deletions) {
        this.admin = admin;
        this.replication = replication;
        this.catalog = catalog;
        this.directory = directory;
        this.dependents = dependents;
        this.deletions = deletions;
    }

    void create(NewTopic topic) {
        KafkaProblems.await(
                admin.createTopics(List.of(replication.applyTo(topic))).all(), KafkaProblems.topic(topic.name()));
        directory.forget(topic.name());
    }

    /** Partitions cannot be taken away again, so they are added only after the configs were accepted. */
    TopicDetails change(String topic, TopicChange change) {
        String subject = KafkaProblems.topic(topic);
        int present = directory.requireAfresh(topic).partitions();
        int wanted = change.partitions() == null ? present : TopicChange.checkPartitions(change.partitions());
        if (wanted < present) {
            throw Problem.invalidRequest(
                    "The " + subject + " has " + present + " partitions, and Kafka cannot reduce them to " + wanted);
        }
        if (wanted > present) {
            refuseToBreak("Growing " + subject, dependent -> dependent.brokenByGrowing(topic));
        }
        if (!change.configChanges().isEmpty()) {
            ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
            KafkaProblems.await(
                    admin.incrementalAlterConfigs(Map.of(resource, change.configChanges()))
                            .all(),
                    subject);
        }
        if (wanted > present) {
            KafkaProblems.await(
                    admin.createPartitions(Map.of(topic, NewPartitions.increaseTo(wanted)))
                            .all(),
                    subject);
        }
        TopicDetails changed = catalog.describeWhen(topic, change::showsIn);
        directory.forget(topic);
        return changed;
    }

    void delete(String topic) {
        String subject = KafkaProblems.topic(topic);
        refuseToBreak("Deleting " + subject, dependent -> dependent.brokenByDeleting(topic));
        deletions.fire(new TopicDeletion(topic));
        KafkaProblems.await(admin.deleteTopics(List.of(topic)).all(), subject);
        catalog.awaitGone(topic);
        directory.forget(topic);
    }

    private void refuseToBreak(String change, Function<TopicDependent, Optional<String>> breaks) {
        List<String> broken = dependents.stream()
                .flatMap(dependent -> breaks.apply(dependent).stream())
                .toList();
        if (!broken.isEmpty()) {
            throw new Problem(ErrorCode.TOPIC_IN_USE, change + " would break " + String.join(" and ", broken));
        }
    }
}
