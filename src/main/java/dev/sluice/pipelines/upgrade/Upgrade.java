package dev.sluice.pipelines.upgrade;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.google.common.collect.Maps;
import com.google.common.util.concurrent.Futures;
import dev.sluice.cluster.AdminLookups;
import dev.sluice.cluster.BrokerLimits;
import dev.sluice.cluster.ClientSettings;
import dev.sluice.cluster.DeploymentConfig;
import dev.sluice.cluster.InternalNames;
import dev.sluice.cluster.KafkaProblems;
import dev.sluice.cluster.MissingTopics;
import dev.sluice.cluster.TopicLog;
import dev.sluice.definitions.Definition;
import dev.sluice.definitions.Definitions;
import dev.sluice.definitions.Origin;
import dev.sluice.pipelines.definition.Fingerprint;
import dev.sluice.pipelines.definition.Generation;
import dev.sluice.pipelines.definition.Pipeline;
import dev.sluice.pipelines.definition.PipelineSettings;
import dev.sluice.pipelines.definition.Pipelines;
import dev.sluice.pipelines.definition.Registration;
import dev.sluice.pipelines.definition.StoredPipeline;
import dev.sluice.pipelines.topology.OffsetRecords;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import dev.sluice.replicas.GroupPresence;
import io.quarkus.runtime.ShutdownEvent;
import io.vertx.core.json.Json;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.commons.io.FileUtils;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsOptions;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Takes over the pipelines of format version 1, which ran in one application. Their changelogs and sums keep their names,
 * so only definitions and offsets move. Every step may be repeated, and by several replicas at once.
 */
@Singleton
public class Upgrade {
    private static final Logger LOG = Logger.getLogger(Upgrade.class);
    private static final String KIND = "upgrade";
    private static final String NAME = "shared-application";
    private static final String OLD_CLIENT_IDS = "sluice-pipelines-";
    private static final String CLIENT_ID = "sluice-upgrade";
    /** The earlier releases start no pipeline while their topic has a field that they do not know, and show its name. */
    private static final String FENCE = "{\"A later release of Sluice has taken these pipelines over\":true}";

    private final Admin admin;
    private final ClientSettings clients;
    private final BrokerLimits limits;
    private final MissingTopics missing;
    private final Definitions definitions;
    private final Pipelines pipelines;
    private final DeploymentConfig deployment;
    private final String oldTopic;
    private final String oldGroup;
    /** With a plain consumer in the group, Kafka may drop an idle partition's offset. So every reading is kept. */
    private final Map<TopicPartition, OffsetAndMetadata> oldOffsets = new HashMap<>();

    private volatile @Nullable GroupPresence placeholder;
    private volatile boolean waiting;
    private volatile boolean done;

    Upgrade(
            Admin admin,
            ClientSettings clients,
            BrokerLimits limits,
            MissingTopics missing,
            Definitions definitions,
            Pipelines pipelines,
            DeploymentConfig deployment,
            InternalNames names) {
        this.admin = admin;
        this.clients = clients;
        this.limits = limits;
        this.missing = missing;
        this.definitions = definitions;
        this.pipelines = pipelines;
        this.deployment = deployment;
        oldTopic = names.of("pipelines");
        oldGroup = deployment.applicationId();
    }

    /** Must come before any pipeline's definition is stored. Blocks, and throws a problem that says what it waits for. */
    public void requireDone() {
        if (!done) {
            proceed();
        }
    }

    /** Whether old replicas still run. They have made the pipelines' topics, and stop only once this one is ready. */
    public boolean isWaiting() {
        return waiting && !done;
    }

    private synchronized void proceed() {
        Optional<Uuid> oldTopicId = done ? Optional.empty() : oldTopicId();
        if (oldTopicId.isPresent()) {
            definitions.refresh();
            if (definitions.find(KIND, NAME).isEmpty()) {
                awaitOldGroup();
                migrate();
            } else if (hasOldOffsets()) {
                occupyOldGroup();
            }
            FileUtils.deleteQuietly(
                    deployment.stateDir().resolve("streams-" + oldTopicId.get()).toFile());
        }
        done = true;
    }

    /** A deployment whose ACLs hide the topic has never run a pipeline. */
    private Optional<Uuid> oldTopicId() {
        return KafkaProblems.unless(ErrorCode.BROKER_REFUSED, () -> AdminLookups.topicId(admin, oldTopic))
                .flatMap(id -> id);
    }

    private void awaitOldGroup() {
        boolean oldMembers = AdminLookups.members(admin, oldGroup).stream()
                .anyMatch(member -> member.clientId().startsWith(OLD_CLIENT_IDS));
        waiting = oldMembers;
        if (oldMembers) {
            throw new Problem(ErrorCode.PIPELINE_UNAVAILABLE, "Replicas of an earlier release still run the pipelines");
        }
        readOldOffsets();
        if (!occupyOldGroup().hasJoined()) {
            throw new Problem(ErrorCode.PIPELINE_UNAVAILABLE, "Taking over the pipelines of an earlier release");
        }
    }

    /**
     * Kafka lets no plain consumer into a group with Streams members, nor the other way round. So this replica gets in only
     * once all old replicas are out, and while it stays, one that was merely silent cannot come back.
     */
    private GroupPresence occupyOldGroup() {
        if (placeholder == null) {
            placeholder = new GroupPresence(oldGroup, CLIENT_ID, clients, limits);
            placeholder.start();
        }
        return placeholder;
    }

    /** Kafka forgets them after a week or so. No replica is silent for that long. */
    private boolean hasOldOffsets() {
        return KafkaProblems.unless(
                        ErrorCode.BROKER_REFUSED,
                        admin.listConsumerGroupOffsets(oldGroup).partitionsToOffsetAndMetadata(),
                        KafkaProblems.group(oldGroup))
                .filter(offsets -> !offsets.isEmpty())
                .isPresent();
    }

    /** Waits for any transaction that a killed replica left open, which may still commit its offsets. */
    private void readOldOffsets() {
        oldOffsets.putAll(Maps.filterValues(
                KafkaProblems.await(
                        admin.listConsumerGroupOffsets(
                                        oldGroup, new ListConsumerGroupOffsetsOptions().requireStable(true))
                                .partitionsToOffsetAndMetadata(),
                        "the open transactions of " + KafkaProblems.group(oldGroup)),
                Objects::nonNull));
    }

    private void migrate() {
        readOldOffsets();
        SharedOffsets offsets = new SharedOffsets(oldOffsets);
        try (Producer<String, String> writer = TopicLog.newWriter(clients)) {
            Futures.getUnchecked(writer.send(new ProducerRecord<>(oldTopic, 0, NAME, FENCE)));
            oldDefinitions().forEach(pipeline -> takeOver(pipeline, offsets, writer));
        } catch (RuntimeException failure) {
            throw KafkaProblems.of(failure, "the upgrade of the pipelines");
        }
        definitions.update(KIND, NAME, none -> new Definition.Draft(false, JsonNodeFactory.instance.objectNode()));
        LOG.info("Took over the pipelines of an earlier release");
    }

    /** The first record of each pipeline's highest generation holds. */
    private Collection<StoredPipeline> oldDefinitions() {
        Map<String, StoredPipeline> newest = new TreeMap<>();
        try (TopicLog log = new TopicLog(oldTopic, clients)) {
            log.readOn((key, value) -> {
                if (value != null && !value.equals(FENCE)) {
                    StoredPipeline pipeline = read(Json.decodeValue(value, JsonNode.class));
                    newest.merge(
                            pipeline.settings().name(),
                            pipeline,
                            (first, later) -> later.generation() > first.generation() ? later : first);
                }
            });
        }
        return newest.values();
    }

    /** Its other settings come from the configuration, when a replica that has it starts. */
    private static StoredPipeline read(JsonNode old) {
        int generation = old.path("generation").asInt();
        PipelineSettings settings = new PipelineSettings(
                old.path("name").asText(),
                Origin.CONFIGURATION,
                JsonNodeFactory.instance.objectNode().put("generation", generation));
        return new StoredPipeline(settings, generation, Fingerprint.read(old.path("settings")), 0, false);
    }

    /** The offsets come first, as a pipeline may run from the moment that it has a definition. */
    private void takeOver(StoredPipeline old, SharedOffsets offsets, Producer<String, String> writer) {
        String name = old.settings().name();
        if (definitions.find(StoredPipeline.KIND, name).isPresent()) {
            return;
        }
        Generation generation = new Generation(deployment.applicationId(), name, old.generation());
        Optional<String> source = Optional.ofNullable(
                        old.fingerprint().settings().get("source"))
                .or(() -> pipelines.find(name).map(Registration::pipeline).map(Pipeline::source));
        missing.create(generation.offsetsTopic(), 1, Generation.OFFSETS_CONFIGS);
        offsets.of(generation, source).entrySet().stream()
                .map(place -> writer.send(OffsetRecords.inherited(generation, place.getKey(), place.getValue())))
                .toList()
                .forEach(Futures::getUnchecked);
        definitions.update(
                StoredPipeline.KIND,
                name,
                current -> current.map(Definition::asDraft).orElseGet(old::toDraft));
    }

    void stop(@Observes ShutdownEvent event) {
        Optional.ofNullable(placeholder).ifPresent(GroupPresence::close);
    }
}
