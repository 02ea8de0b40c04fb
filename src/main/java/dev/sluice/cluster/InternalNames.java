package dev.sluice.cluster;

import jakarta.inject.Singleton;

/** Names the topics and groups that Sluice keeps for itself, and tells them from the users' own. */
@Singleton
public class InternalNames {
    private final String applicationId;

    InternalNames(DeploymentConfig deployment) {
        this.applicationId = deployment.applicationId();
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
        return group.equals(applicationId) || group.startsWith(of("")) || group.endsWith("-internal-replicas");
    }

    private boolean isStreamsTopic(String topic) {
        return topic.startsWith(applicationId + "-")
                && (topic.endsWith("-changelog") || topic.endsWith("-repartition"));
    }
}
