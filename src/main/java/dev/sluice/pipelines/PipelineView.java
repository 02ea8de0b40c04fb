package dev.sluice.pipelines;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.sluice.pipelines.definition.Pipeline;
import dev.sluice.pipelines.definition.Windows;
import dev.sluice.pipelines.runtime.Figures;
import dev.sluice.pipelines.runtime.Figures.Skips;
import dev.sluice.pipelines.runtime.PipelineMonitor.Reading;
import dev.sluice.pipelines.runtime.Restores.RestoreProgress;
import dev.sluice.pipelines.runtime.Status;
import dev.sluice.pipelines.words.WordRules;
import dev.sluice.problem.Parameters;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A pipeline as the API shows it. Figures are absent while the cluster cannot give them.
 *
 * @param wordRules the version that this generation began with
 * @param missed source offsets that were deleted before they were processed
 * @param skipped source records that gave no output: the empty ones and the dead letters
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record PipelineView(
        String name,
        String type,
        String source,
        String target,
        String deadLetterTopic,
        int generation,
        String timestamps,
        @Nullable String tokenizer,
        @Nullable Integer wordRules,
        @Nullable WindowView window,
        Status.State state,
        @Nullable String reason,
        @Nullable Long lag,
        @Nullable Long throughput,
        @Nullable Long processed,
        @Nullable Long missed,
        @Nullable Long skipped,
        @Nullable Skips skips,
        @Nullable RestoreProgress restore,
        List<TopologyNode> topology) {

    /** In milliseconds. */
    public record WindowView(long size, long grace, long retention) {}

    static PipelineView of(
            Pipeline pipeline,
            Optional<WordRules> rules,
            Status status,
            Optional<Reading> reading,
            Optional<RestoreProgress> restore,
            List<TopologyNode> topology) {
        Optional<Figures> figures = reading.map(Reading::figures);
        Windows windows = pipeline.windows();
        return new PipelineView(
                pipeline.name(),
                Parameters.spelling(pipeline.type()),
                pipeline.source(),
                pipeline.target(),
                pipeline.deadLetterTopic(),
                pipeline.generation(),
                Parameters.spelling(pipeline.timestamps()),
                pipeline.type() == Pipeline.Type.PIPE
                        ? null
                        : Parameters.spelling(pipeline.words().tokenizer()),
                rules.map(WordRules::version).orElse(null),
                windows == null
                        ? null
                        : new WindowView(
                                windows.size().toMillis(),
                                windows.grace().toMillis(),
                                windows.retention().toMillis()),
                status.state(),
                status.reason(),
                figures.map(Figures::lag).orElse(null),
                reading.map(Reading::throughput).orElse(null),
                figures.map(Figures::processed).orElse(null),
                figures.map(Figures::missed).orElse(null),
                figures.map(Figures::skips)
                        .map(skips -> skips.empty() + skips.deadLetters())
                        .orElse(null),
                figures.map(Figures::skips).orElse(null),
                restore.orElse(null),
                topology);
    }
}
