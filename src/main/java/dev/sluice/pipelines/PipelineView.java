package dev.sluice.pipelines;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.expressions.Expression;
import dev.sluice.pipelines.definition.Expressions;
import dev.sluice.pipelines.definition.Pipeline;
import dev.sluice.pipelines.definition.Reshaping;
import dev.sluice.pipelines.definition.Windows;
import dev.sluice.pipelines.runtime.PipelineMonitor.Reading;
import dev.sluice.pipelines.runtime.Restores.RestoreProgress;
import dev.sluice.pipelines.runtime.Statistics;
import dev.sluice.pipelines.runtime.Statistics.Skips;
import dev.sluice.pipelines.runtime.Status;
import dev.sluice.problem.Parameters;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/**
 * A pipeline as the API shows it. Statistics are absent while the cluster cannot give them.
 *
 * @param sources with the targets, for a developer's topology alone. Its {@code source} and {@code target} are the first of each
 * @param definition the settings as they were given, which a PUT takes
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record PipelineView(
        String name,
        String origin,
        @Nullable String type,
        @Nullable String source,
        @Nullable String target,
        @Nullable List<String> sources,
        @Nullable List<String> targets,
        @JsonUnwrapped @Nullable Settings settings,
        Status.State state,
        @Nullable String reason,
        @Nullable Long lag,
        @JsonUnwrapped @Nullable Counters counters,
        @Nullable RestoreProgress restore,
        @Schema(implementation = Object.class) @Nullable JsonNode definition,
        List<TopologyNode> topology) {

    /**
     * With the defaults filled in.
     *
     * @param wordRules the version that this generation began with
     */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Settings(
            boolean enabled,
            String deadLetterTopic,
            int generation,
            int partitions,
            @Nullable Integer threads,
            String timestamps,
            @Nullable String where,
            @Nullable String time,
            @Nullable String key,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, String> set,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> remove,
            @Nullable String groupBy,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, String> measures,
            @Nullable String tokenizer,
            @Nullable String field,
            @Nullable Integer maxWordBytes,
            @Nullable Integer wordRules,
            @Nullable WindowView window) {
        static Settings of(Pipeline pipeline) {
            boolean words = pipeline.hasWords();
            Windows windows = pipeline.windows();
            Expressions expressions = pipeline.expressions();
            Reshaping reshaping = expressions.reshaping();
            Map<String, String> set = new LinkedHashMap<>();
            reshaping.set().forEach((pointer, expression) -> set.put(pointer.toString(), expression.text()));
            return new Settings(
                    pipeline.enabled(),
                    pipeline.deadLetterTopic(),
                    pipeline.generation().number(),
                    pipeline.partitions(),
                    pipeline.threads(),
                    Parameters.spelling(pipeline.timestamps()),
                    textOf(expressions.where()),
                    textOf(expressions.time()),
                    textOf(reshaping.key()),
                    set,
                    reshaping.remove().stream().map(JsonPointer::toString).toList(),
                    textOf(expressions.groupBy()),
                    pipeline.measures().texts(),
                    words ? Parameters.spelling(pipeline.words().tokenizer()) : null,
                    Objects.toString(pipeline.words().field(), null),
                    words ? pipeline.words().maxWordBytes() : null,
                    words ? pipeline.wordRulesVersion() : null,
                    windows == null
                            ? null
                            : new WindowView(
                                    windows.size().toMillis(),
                                    windows.grace().toMillis(),
                                    windows.retention().toMillis()));
        }

        private static @Nullable String textOf(@Nullable Expression expression) {
            return expression == null ? null : expression.text();
        }
    }

    /** In milliseconds. */
    public record WindowView(long size, long grace, long retention) {}

    /**
     * What a built-in pipeline has met in its source.
     *
     * @param missed source offsets that were deleted before they were processed
     * @param skipped source records that gave no output: the empty ones and the dead letters
     */
    public record Counters(long throughput, long processed, long missed, long skipped, Skips skips) {
        static Counters of(Reading reading) {
            Statistics statistics = reading.statistics();
            Skips skips = statistics.skips();
            return new Counters(
                    reading.throughput(),
                    statistics.processed(),
                    statistics.missed(),
                    skips.empty() + skips.deadLetters(),
                    skips);
        }
    }
}
