package dev.sluice.cluster;

import jakarta.inject.Singleton;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;

/** Names the topics and groups that Sluice keeps for itself, and tells them from the users' own. */
@Singleton
public class InternalNames {
    private final String applicationId;
    private final List<Predicate<String>> reservedGroups = new CopyOnWriteArrayList<>();

    public InternalNames(DeploymentConfig deployment) {
        this.applicationId = deployment.applicationId();
    }

    public String applicationId() {
        return applicationId;
    }

    /** Makes more groups internal, such as those of the pipelines, whose names alone do not tell. */
    public void reserveGroups(Predicate<String> groups) {
        reservedGroups.add(groups);
    }

    /** The name of a topic, group or transactional id that serves Sluice itself. */
    public String of(String purpose) {
        return applicationId + "-internal-" + purpose;
    }

    /** True for Kafka's own topics too. */
    public boolean isInternalTopic(String topic) {
        return topic.startsWith("__")
                || (topic.startsWith(applicationId) && (topic.startsWith(of("")) || isStreamsTopic(topic)));
    }

    /** Not internal, since users watch its lag and reset it. */
    public String listenerGroup() {
        return applicationId + "-listener";
    }

    /** Where pipelines and the listener put what they cannot process. Not internal, since users read and delete it. */
    public String deadLetterTopic() {
        return applicationId + "-dead-letters";
    }

    /** True for the replicas of other deployments on the cluster too, since their group shows their addresses. */
    public boolean isInternalGroup(String group) {
        return group.equals(applicationId)
                || group.startsWith(of(""))
                || group.endsWith("-internal-replicas")
                || reservedGroups.stream().anyMatch(reserved -> reserved.test(group));
    }

    private boolean isStreamsTopic(String topic) {
        return topic.startsWith(applicationId + "-")
                && (topic.endsWith("-changelog") || topic.endsWith("-repartition"));
    }
}
