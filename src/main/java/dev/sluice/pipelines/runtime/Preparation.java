package dev.sluice.pipelines.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.hash.Hashing;
import dev.sluice.cluster.DeploymentConfig;
import dev.sluice.cluster.KafkaProblems;
import dev.sluice.pipelines.definition.Pipeline;
import dev.sluice.pipelines.definition.Pipelines;
import dev.sluice.pipelines.topology.PipelineTopics;
import dev.sluice.problem.ErrorCode;
import io.quarkus.runtime.configuration.ConfigurationException;
import jakarta.inject.Singleton;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.Topology;

/** What must hold in the cluster before Streams may start. Each call blocks, and may be repeated. */
@Singleton
class Preparation {
    private final Admin admin;
    private final PipelineTopics topics;

    private final DefinitionLog definitions;
    private final StreamsSettings settings;
    private final Pipelines pipelines;
    private final CommittedRecords records;
    private final String group;
    private final String clientIdPrefix;

    Preparation(
            Admin admin,
            PipelineTopics topics,
            DefinitionLog definitions,
            StreamsSettings settings,
            Pipelines pipelines,
            CommittedRecords records,
            DeploymentConfig deployment,
            Topology topology) {
        this.pipelines = pipelines;
        this.records = records;
        this.admin = admin;
        this.topics = topics;

        this.definitions = definitions;
        this.settings = settings;
        this.group = deployment.applicationId();
        String shape = Hashing.sha256()
                .hashString(topology.describe().toString(), UTF_8)
                .toString();
        this.clientIdPrefix = "sluice-pipelines-" + shape.substring(0, 8) + "-";
    }

    /** Empty while the group has members with another topology, whose task numbers would mean other things. */
    Optional<StreamsConfig> attempt() {
        topics.ensureNamed();
        Uuid stateId = definitions.open();
        List<Pipeline> unrecorded = definitions.check();
        pipelines.all().stream()
                .filter(pipeline -> pipeline.counts() && !unrecorded.contains(pipeline))
                .forEach(this::requireOffsets);
        if (members().stream().anyMatch(member -> !member.clientId().startsWith(clientIdPrefix))) {
            return Optional.empty();
        }
        definitions.append(unrecorded);
        topics.ensureInternal();
        int brokers = KafkaProblems.await(admin.describeCluster().nodes(), "the cluster")
                .size();
        return Optional.of(settings.of(clientIdPrefix, stateId, brokers));
    }

    /** Kafka forgets the offsets of a group that is idle for long. Starting over would add old lines to the counts. */
    private void requireOffsets(Pipeline pipeline) {
        if (!hasOffsets(pipeline)
                && records.anyMatch(pipeline.changelogTopic(group), change -> true)
                && !hasOffsets(pipeline)) {
            throw new ConfigurationException("The " + pipeline + " has counts, but Kafka no longer has the offsets of "
                    + KafkaProblems.group(group) + ", so lines would be counted twice. " + "Set "
                    + pipeline.setting("generation") + "=" + (pipeline.generation() + 1L)
                    + " to rebuild it from the start of its source");
        }
    }

    /** Asked twice, as another replica may make its first commit in between. */
    private boolean hasOffsets(Pipeline pipeline) {

        return KafkaProblems.await(
                        admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata(),
                        KafkaProblems.group(group))
                .keySet()
                .stream()
                .anyMatch(partition -> partition.topic().equals(pipeline.shuffleTopic(group)));
    }

    private Collection<MemberDescription> members() {
        return KafkaProblems.unless(
                        ErrorCode.GROUP_NOT_FOUND,
                        admin.describeConsumerGroups(List.of(group)).all(),
                        KafkaProblems.group(group))
                .map(groups -> requireNonNull(groups.get(group)).members())
                .orElse(List.of());
    }
}
