package dev.sluice.pipelines.definition;

import com.google.common.collect.ImmutableSortedMap;
import dev.sluice.cluster.InternalNames;
import dev.sluice.definitions.Definition;
import dev.sluice.definitions.Definitions;
import dev.sluice.definitions.Origin;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.eclipse.microprofile.config.Config;

/**
 * The pipelines that this replica runs: those from the API, and those that its configuration names. Configured settings
 * are stored once, at the start. From then on the stored definition counts, so all replicas run a pipeline the same way.
 */
@Singleton
public class Pipelines {
    private final Definitions definitions;
    private final InternalNames names;
    private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
    private final Map<String, Registration> configured;
    private final Set<String> published = new HashSet<>();
    private Map<String, Definition> stored = Map.of();
    private volatile Map<String, Registration> registered = Map.of();

    Pipelines(PipelinesConfig config, Config properties, Definitions definitions, InternalNames names) {
        this.definitions = definitions;
        this.names = names;
        configured = ConfiguredPipelines.read(config, properties.getPropertyNames(), names);
        definitions.onRefresh(this::follow);
        resolve();
    }

    /** The listener runs after each change, on any thread, and must not block. */
    public void onChange(Runnable listener) {
        listeners.add(listener);
    }

    /** In the order of their names. */
    public Collection<Registration> all() {
        return registered.values();
    }

    public List<Pipeline> active() {
        return all().stream().flatMap(known -> known.active().stream()).toList();
    }

    public Optional<Registration> find(String name) {
        return Optional.ofNullable(registered.get(name));
    }

    /** Blocks for a name that it does not know, since another replica may have just stored it. */
    public Registration require(String name) {
        if (find(name).isEmpty()) {
            definitions.refresh();
        }
        return find(name).orElseThrow(() -> notFound(name));
    }

    /** Blocks. Keeps an outage from looking like a deployment without pipelines. */
    public void refreshUnlessAnyIsKnown() {
        if (registered.isEmpty()) {
            definitions.refresh();
        }
    }

    static Problem notFound(String name) {
        return new Problem(ErrorCode.PIPELINE_NOT_FOUND, "There is no pipeline " + Problem.quote(name));
    }

    /** As of the last refresh of the definitions. */
    public boolean isRetired(Generation generation) {
        return definitions
                .find(StoredPipeline.KIND, generation.pipeline())
                .filter(definition -> StoredPipeline.of(definition).retires(generation))
                .isPresent();
    }

    synchronized boolean isConfigured(String name) {
        return configured.containsKey(name);
    }

    /** The configured pipelines whose settings have yet to be stored. */
    synchronized List<Registration> unpublished() {
        return configured.values().stream()
                .filter(own -> own.active().isPresent() && !isPublished(own.name()))
                .toList();
    }

    synchronized void markPublished(String name) {
        published.add(name);
        resolve();
    }

    synchronized void markRefused(Registration own, String reason) {
        configured.put(own.name(), own.failing(reason));
        resolve();
    }

    private boolean isPublished(String name) {
        return published.contains(name) && stored.containsKey(name);
    }

    private synchronized void follow() {
        if (!definitions.all(StoredPipeline.KIND).equals(stored)) {
            resolve();
        }
    }

    private synchronized void resolve() {
        stored = definitions.all(StoredPipeline.KIND);
        Map<String, Registration> all = new TreeMap<>(configured);
        Map<String, Long> wiredAt = new HashMap<>();
        stored.forEach((name, definition) -> {
            StoredPipeline pipeline = StoredPipeline.of(definition);
            if (configured.containsKey(name)
                    ? isPublished(name)
                    : pipeline.settings().origin() == Origin.API && !pipeline.deleted()) {
                all.put(name, register(definition, pipeline));
                wiredAt.put(name, pipeline.wiredAt());
            }
        });
        // Each change is checked before it is stored, but two replicas may store clashing pipelines at once.
        List<Pipeline> fitting = new ArrayList<>();
        List.copyOf(all.values()).stream()
                .sorted(Comparator.comparing(known -> wiredAt.getOrDefault(known.name(), Long.MAX_VALUE)))
                .forEach(known -> known.active()
                        .ifPresent(pipeline -> PipelineGraph.conflict(pipeline, fitting)
                                .ifPresentOrElse(
                                        conflict -> all.put(known.name(), known.failing(conflict)),
                                        () -> fitting.add(pipeline))));
        registered = ImmutableSortedMap.copyOf(all);
        listeners.forEach(Runnable::run);
    }

    private Registration register(Definition definition, StoredPipeline pipeline) {
        Registration unread = new Registration(pipeline.settings(), null, definition.revision(), null);
        if (definition.isFromLaterRelease()) {
            return unread.failing("Its definition was stored by a later release of Sluice");
        }
        if (pipeline.deleted()) {
            return unread.failing("It was deleted through a replica whose configuration does not have it");
        }
        try {
            Pipeline read = pipeline.read(names);
            return new Registration(
                    pipeline.settings(),
                    read,
                    definition.revision(),
                    pipeline.fingerprint()
                            .conflictWith(read, pipeline.settings()::spelling)
                            .orElse(null));
        } catch (Problem wrong) {
            return unread.failing(wrong.detail());
        }
    }
}
