package dev.sluice.pipelines.definition;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.cluster.InternalNames;
import dev.sluice.definitions.Definition;
import dev.sluice.definitions.Origin;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Parameters;
import dev.sluice.problem.Problem;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The content of a pipeline's {@link Definition}, which every later release must read.
 *
 * @param generation at least the one that the settings ask for
 * @param wiredAt when it began to write the topics that it does, in epoch milliseconds. Of two that clash, the later fails
 */
public record StoredPipeline(
        PipelineSettings settings, int generation, Fingerprint fingerprint, long wiredAt, boolean deleted) {
    public static final String KIND = "pipeline";

    public static StoredPipeline of(Definition definition) {
        JsonNode content = definition.content();
        return new StoredPipeline(
                new PipelineSettings(
                        definition.name(),
                        content.path("origin").asText().equals("configuration") ? Origin.CONFIGURATION : Origin.API,
                        content.get("settings") instanceof ObjectNode json
                                ? json
                                : JsonNodeFactory.instance.objectNode()),
                content.path("generation").asInt(),
                Fingerprint.read(content.path("fingerprint")),
                content.path("wiredAt").asLong(),
                definition.deleted());
    }

    public Definition.Draft toDraft() {
        ObjectNode content = JsonNodeFactory.instance
                .objectNode()
                .put("origin", Parameters.spelling(settings.origin()))
                .put("generation", generation)
                .put("wiredAt", wiredAt);
        content.set("fingerprint", fingerprint.toJson());
        content.set("settings", settings.json());
        return new Definition.Draft(deleted, content);
    }

    /** Whether a generation has been replaced or deleted. */
    public boolean retires(Generation earlier) {
        return earlier.number() < generation || (deleted && earlier.number() == generation);
    }

    /** @throws Problem if the settings are wrong */
    Pipeline read(InternalNames names) {
        return PipelineReader.read(settings, names).as(generation, fingerprint.wordRulesVersion());
    }

    /**
     * What follows when these settings replace the earlier ones.
     *
     * @throws Problem if they would go on from results that other settings made
     */
    static StoredPipeline after(
            Optional<StoredPipeline> earlier, PipelineSettings settings, Pipeline wanted, boolean rebuild, long now) {
        int asked = wanted.generation().number();
        if (earlier.isEmpty()) {
            return new StoredPipeline(settings, asked, Fingerprint.of(wanted), now, false);
        }
        StoredPipeline before = earlier.get();
        long wiredAt = before.isWiredAs(settings) ? before.wiredAt : now;
        if (rebuild || before.deleted || asked > before.generation) {
            if (before.generation == Integer.MAX_VALUE) {
                throw new Problem(ErrorCode.LIMIT_EXCEEDED, "The " + wanted + " has had its last generation");
            }
            int next = Math.max(asked, before.generation + 1);
            return new StoredPipeline(settings, next, Fingerprint.of(wanted), wiredAt, false);
        }
        before.outdated(settings, wanted)
                .or(() -> before.fingerprint.conflictWith(wanted, settings::spelling))
                .ifPresent(conflict -> {
                    throw new Problem(
                            ErrorCode.REBUILD_NEEDED, conflict + ", or " + settings.howToRebuild(before.generation));
                });
        return new StoredPipeline(settings, before.generation, before.fingerprint, wiredAt, false);
    }

    /** A replica with the configuration from before a rebuild must not bring its settings back. */
    private Optional<String> outdated(PipelineSettings given, Pipeline wanted) {
        boolean configured = settings.origin() == Origin.CONFIGURATION && given.origin() == Origin.CONFIGURATION;
        return configured
                        && wanted.generation().number()
                                < settings.json().path("generation").asInt(1)
                ? Optional.of(
                        "The " + wanted + " has already run as generation " + generation + ". Set that generation")
                : Optional.empty();
    }

    private boolean isWiredAs(PipelineSettings other) {
        return !deleted
                && Stream.of("source", "target", "deadLetterTopic", "enabled")
                        .allMatch(field ->
                                settings.json().path(field).equals(other.json().path(field)));
    }
}
