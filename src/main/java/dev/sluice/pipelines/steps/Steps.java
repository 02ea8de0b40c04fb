package dev.sluice.pipelines.steps;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.cluster.KafkaProblems;
import dev.sluice.pipelines.definition.Pipeline;
import dev.sluice.pipelines.store.CountStore;
import dev.sluice.pipelines.store.LocalCounts;
import dev.sluice.problem.Problem;
import dev.sluice.record.Formats;
import dev.sluice.record.Misfit;
import dev.sluice.record.TopicFormats;

/** Makes one pipeline's steps. */
public record Steps(Pipeline pipeline, Formats source, Formats target, OutputTopics outputs, SumBudget budget) {
    /** Throws a {@link Problem} if the formats of the target can hold no word or total. */
    public static Steps of(Pipeline pipeline, TopicFormats formats, OutputTopics outputs, SumBudget budget) {
        Formats target = formats.of(pipeline.target(), pipeline.counts() ? TextCodec.TOTALS : Formats.AUTO);
        try {
            if (pipeline.type() != Pipeline.Type.PIPE) {
                TextCodec.toStored("word".getBytes(UTF_8), pipeline.counts() ? target.key() : target.value());
            }
            if (pipeline.counts()) {
                TextCodec.toStored(Long.MAX_VALUE, target.value());
            }
        } catch (Misfit misfit) {
            throw Problem.invalidRequest("The formats of " + KafkaProblems.topic(pipeline.target())
                    + " cannot hold what the " + pipeline + " writes: its output " + misfit.getMessage());
        }
        return new Steps(pipeline, formats.of(pipeline.source()), target, outputs, budget);
    }

    /** For one partition of the source. It takes every record. */
    public Step forSource(StepContext context) {
        return new SourceStep(ofType(context), context.progress(), deadLetters(context));
    }

    /** For one partition of a word count's sums. */
    public Step forSums(StepContext context, CountStore store, LocalCounts.Publisher queries) {
        return new TotalsStep(
                pipeline.windows(), context.progress(), store, totalWriter(context), queries, budget.new Sums());
    }

    Step ofType(StepContext context) {
        return switch (pipeline.type()) {
            case PIPE -> new PipeStep(pipeline, context, outputs.follow(pipeline.target()));
            case LINE_SPLIT ->
                new LineSplitStep(pipeline, context, words(context), target.value(), outputs.follow(pipeline.target()));
            case WORD_COUNT -> new PartialSumStep(pipeline, context, words(context), budget.new Sums());
        };
    }

    TotalWriter totalWriter(StepContext context) {
        return new TotalWriter(context, target, outputs.follow(pipeline.target()), deadLetters(context));
    }

    private Words words(StepContext context) {
        return new Words(pipeline.words(), pipeline.wordRules(), source.value(), context.progress());
    }

    private DeadLetters deadLetters(StepContext context) {
        return new DeadLetters(pipeline, context, outputs.follow(pipeline.deadLetterTopic()));
    }
}
