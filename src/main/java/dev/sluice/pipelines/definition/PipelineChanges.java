package dev.sluice.pipelines.definition;

import dev.sluice.access.Caller;
import dev.sluice.access.Permission;
import dev.sluice.cluster.InternalNames;
import dev.sluice.definitions.Definition;
import dev.sluice.definitions.Definitions;
import dev.sluice.definitions.Origin;
import dev.sluice.definitions.Precondition;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;

/** Stores pipelines' definitions, once they are found to fit. Calls block, and throw a {@link Problem}. */
@Singleton
public class PipelineChanges {
    private static final long HEAP_BYTES_A_PIPELINE = 8 << 20;

    private final Pipelines pipelines;
    private final Definitions definitions;
    private final InternalNames names;
    private final int mostPipelines;

    /**
     * A call of the API.
     *
     * @param isRunning tells whether any replica runs a generation
     */
    public record Request(Caller caller, Precondition precondition, Predicate<Generation> isRunning) {}

    PipelineChanges(Pipelines pipelines, Definitions definitions, InternalNames names, StreamsRuntimeConfig config) {
        this.pipelines = pipelines;
        this.definitions = definitions;
        this.names = names;
        mostPipelines = config.maxPipelines().orElse((int) (Runtime.getRuntime().maxMemory() / HEAP_BYTES_A_PIPELINE));
    }

    /** What can be checked without the stored definitions: the settings, and the caller's grants. */
    public Pipeline read(PipelineSettings settings, Caller caller) {
        Pipeline wanted = PipelineReader.read(settings, names);
        requireGrants(settings, caller);
        // Dead letters hold the source's records.
        if (!wanted.deadLetterTopic().equals(names.deadLetterTopic())) {
            caller.require(Permission.ADMIN, wanted.deadLetterTopic());
        }
        return wanted;
    }

    private static void requireGrants(PipelineSettings settings, Caller caller) {
        List<String> topics = settings.topics();
        if (!topics.isEmpty()) {
            caller.require(Permission.READ, topics.get(0));
            caller.require(Permission.ADMIN, topics.get(topics.size() - 1));
        }
    }

    /** True if the pipeline is new. */
    public boolean put(PipelineSettings settings, boolean rebuild, Request request) {
        Pipeline wanted = read(settings, request.caller());
        AtomicBoolean created = new AtomicBoolean();
        definitions.update(StoredPipeline.KIND, settings.name(), current -> {
            Optional<StoredPipeline> earlier = current.map(StoredPipeline::of);
            admit(settings.name(), current, request);
            created.set(pipelines.find(settings.name()).isEmpty());
            if (created.get() && pipelines.all().size() >= mostPipelines) {
                throw new Problem(
                        ErrorCode.LIMIT_EXCEEDED,
                        "There are " + pipelines.all().size() + " pipelines, and this heap has room for "
                                + mostPipelines + " (sluice.streams.max-pipelines)");
            }
            requireFit(wanted);
            return StoredPipeline.after(earlier, settings, wanted, rebuild, System.currentTimeMillis())
                    .toDraft();
        });
        return created.get();
    }

    public void delete(String name, Request request) {
        definitions.update(StoredPipeline.KIND, name, current -> {
            if (pipelines.find(name).isEmpty()) {
                throw Pipelines.notFound(name);
            }
            admit(name, current, request);
            return new Definition.Draft(true, current.orElseThrow().content());
        });
    }

    /** The API may take over a configured pipeline once no replica runs it. */
    private void admit(String name, Optional<Definition> current, Request request) {
        Optional<StoredPipeline> earlier = current.map(StoredPipeline::of).filter(stored -> !stored.deleted());
        earlier.ifPresent(stored -> requireGrants(stored.settings(), request.caller()));
        if (pipelines.isConfigured(name)
                || earlier.filter(stored -> stored.settings().origin() == Origin.CONFIGURATION)
                        .map(stored -> new Generation(names.applicationId(), name, stored.generation()))
                        .filter(request.isRunning())
                        .isPresent()) {
            throw configured(name);
        }
        requireReadable(current);
        request.precondition().check(current);
    }

    public static Problem configured(String name) {
        return new Problem(
                ErrorCode.CONFIGURED,
                "The " + Pipeline.subject(name) + " comes from the configuration, and can be changed only there");
    }

    private static void requireReadable(Optional<Definition> current) {
        if (current.filter(Definition::isFromLaterRelease).isPresent()) {
            throw new Problem(ErrorCode.PIPELINE_CONFLICT, "The pipeline was stored by a later release of Sluice");
        }
    }

    /** Refuses a pipeline that would clash with those that are active, or with itself. */
    public void requireFit(Pipeline wanted) {
        PipelineGraph.conflict(wanted, List.of()).ifPresent(conflict -> {
            throw Problem.invalidRequest(conflict);
        });
        List<Pipeline> others = pipelines.active().stream()
                .filter(other -> wanted.enabled() && !other.name().equals(wanted.name()))
                .toList();
        PipelineGraph.conflict(wanted, others).ifPresent(conflict -> {
            throw new Problem(ErrorCode.PIPELINE_CONFLICT, conflict);
        });
    }

    /** Stores the settings of this replica's configuration, unless that is done. Those that do not fit fail their pipeline. */
    public void publishConfigured() {
        for (Registration own : pipelines.unpublished()) {
            try {
                definitions.update(StoredPipeline.KIND, own.name(), current -> {
                    requireReadable(current);
                    return StoredPipeline.after(
                                    current.map(StoredPipeline::of),
                                    own.settings(),
                                    own.active().orElseThrow(),
                                    false,
                                    System.currentTimeMillis())
                            .toDraft();
                });
                pipelines.markPublished(own.name());
            } catch (Problem refusal) {
                switch (refusal.code()) {
                    case REBUILD_NEEDED, PIPELINE_CONFLICT, LIMIT_EXCEEDED, RECORD_TOO_LARGE ->
                        pipelines.markRefused(own, refusal.detail());
                    default -> throw refusal;
                }
            }
        }
    }
}
