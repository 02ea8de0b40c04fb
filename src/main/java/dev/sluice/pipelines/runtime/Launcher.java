package dev.sluice.pipelines.runtime;

import dev.sluice.cluster.ClientSettings;
import dev.sluice.cluster.MissingTopics;
import dev.sluice.cluster.TopicLog;
import dev.sluice.pipelines.clients.OffsetBackups;
import dev.sluice.pipelines.clients.PipelineClients;
import dev.sluice.pipelines.clients.PipelineMemory;
import dev.sluice.pipelines.clients.ThreadMemory;
import dev.sluice.pipelines.definition.Generation;
import dev.sluice.pipelines.definition.Pipeline;
import dev.sluice.pipelines.definition.Pipelines;
import dev.sluice.pipelines.definition.Registration;
import dev.sluice.pipelines.topology.BuiltIn;
import dev.sluice.position.Positions;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import io.micrometer.core.instrument.MeterRegistry;
import jakarta.enterprise.inject.Any;
import jakarta.enterprise.inject.Instance;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.Topology;

/** Gets the cluster ready for a built-in pipeline, and starts its application. */
@Singleton
record Launcher(
        @Any Instance<Topology> topologies,
        Pipelines pipelines,
        PipelineTopics.Services topicServices,
        Retirement retirement,
        StreamsSettings settings,
        PipelineMemory memory,
        Positions positions,
        OffsetBackups backups,
        OffsetReader offsets,
        MissingTopics missing,
        ClientSettings clients,
        MeterRegistry meters) {

    /** Throws a problem if the pipeline can have none. */
    Topology topologyOf(String name) {
        try (Instance.Handle<Topology> produced =
                topologies.select(new BuiltIn.Literal(name)).getHandle()) {
            return produced.get();
        }
    }

    /** Blocks. Throws a problem that says what is in the way, and may then be repeated. */
    RunningPipeline launch(Registration registration) {
        Pipeline pipeline = registration.stored().orElseThrow();
        Topology topology = topologyOf(pipeline.name());
        if (pipelines.find(pipeline.name()).filter(registration::equals).isEmpty()) {
            throw new Problem(ErrorCode.PIPELINE_UNAVAILABLE, "Its definition has changed");
        }
        // Two generations would write one target in any order.
        if (!retirement.sweep(pipeline.name()::equals)) {
            throw new Problem(ErrorCode.PIPELINE_UNAVAILABLE, "Another replica still runs an earlier generation");
        }
        PipelineTopics topics = new PipelineTopics(pipeline, topicServices);
        topics.ensure();
        if (pipeline.hasRows() && hasLostItsPlace(pipeline.generation())) {
            throw new Problem(
                    ErrorCode.REBUILD_NEEDED,
                    "It has rows, but Kafka no longer has its offsets, so records would be counted twice: "
                            + registration
                                    .settings()
                                    .howToRebuild(pipeline.generation().number()));
        }
        ThreadMemory reserved = memory.reserve(settings.threadsOf(pipeline), settings.allThreads());
        try {
            return start(pipeline, topology, topics, reserved);
        } catch (RuntimeException | Error failure) {
            memory.release(reserved);
            throw failure;
        }
    }

    private RunningPipeline start(Pipeline pipeline, Topology topology, PipelineTopics topics, ThreadMemory reserved) {
        Path stateDir = createStateDir();
        StreamsConfig config = settings.of(pipeline, topics, reserved, stateDir);
        PipelineClients own = new PipelineClients(pipeline, reserved, positions, backups, missing);
        TopicWatch watch = new TopicWatch(topics, () -> pipelines.isRetired(pipeline.generation()));
        StreamsApplication application = new StreamsApplication(
                pipeline.name(),
                new KafkaStreams(topology, config, own),
                new ThreadReplacement(pipeline.name(), settings.config().maxFailures(), watch::check, meters),
                meters,
                (now, before) -> {});
        try {
            application.streams().start();
        } catch (RuntimeException | Error failure) {
            // Or the next attempt would find the state directory locked.
            application.close(PipelineRunner.CLOSE_TIMEOUT);
            throw failure;
        }
        return new RunningPipeline(
                application,
                own,
                watch,
                new ThreadWatch(own, config),
                stateDir.resolve(pipeline.generation().group()),
                () -> memory.release(reserved));
    }

    /** Streams would fail if another pipeline created it at the same moment. */
    private Path createStateDir() {
        try {
            return Files.createDirectories(retirement.stateDir().orElseThrow());
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** The offsets are asked for last, as another replica may make its first commit at any moment. */
    private boolean hasLostItsPlace(Generation generation) {
        Set<String> changelog = Set.of(generation.changelogTopic());
        if (offsets.offsets(offsets.describe(changelog), OffsetSpec.latest()).values().stream()
                        .allMatch(end -> end == 0)
                || hasPlace(generation)) {
            return false;
        }
        try (TopicLog log = new TopicLog(generation.changelogTopic(), clients)) {
            return log.anyMatch(change -> true) && !hasPlace(generation);
        }
    }

    private boolean hasPlace(Generation generation) {
        return !offsets.requireCommitted(generation.group()).isEmpty()
                || !backups.read(generation).isEmpty();
    }
}
