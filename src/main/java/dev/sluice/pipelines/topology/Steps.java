package dev.sluice.pipelines.topology;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.sluice.cluster.KafkaProblems;
import dev.sluice.internals.RecordHeaderFactory;
import dev.sluice.pipelines.definition.Pipeline;
import dev.sluice.pipelines.stateful.AggregateStep;
import dev.sluice.pipelines.stateful.LatestStep;
import dev.sluice.pipelines.stateful.SumBudget;
import dev.sluice.pipelines.stateful.TableStep;
import dev.sluice.pipelines.stateful.TotalWriter;
import dev.sluice.pipelines.stateful.TotalsStep;
import dev.sluice.pipelines.stateful.WordCountStep;
import dev.sluice.pipelines.steps.DeadLetters;
import dev.sluice.pipelines.steps.Input;
import dev.sluice.pipelines.steps.LineSplitStep;
import dev.sluice.pipelines.steps.OutputTopic;
import dev.sluice.pipelines.steps.OutputTopics;
import dev.sluice.pipelines.steps.PipeStep;
import dev.sluice.pipelines.steps.SourceStep;
import dev.sluice.pipelines.steps.Step;
import dev.sluice.pipelines.steps.StepContext;
import dev.sluice.pipelines.steps.TextCodec;
import dev.sluice.pipelines.steps.Words;
import dev.sluice.pipelines.store.Rows;
import dev.sluice.problem.Problem;
import dev.sluice.record.BasicFormat;
import dev.sluice.record.Formats;
import dev.sluice.record.Misfit;
import dev.sluice.record.TopicFormats;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** Makes one pipeline's steps. */
public record Steps(Pipeline pipeline, Formats source, Formats target, OutputTopics outputs, SumBudget budget) {
    /** How a word count writes, unless its target has formats of its own. */
    private static final Formats COUNTS = new Formats(BasicFormat.AUTO, BasicFormat.LONG);

    /** Throws a {@link Problem} if the formats of the target can hold nothing of what it writes. */
    public static Steps of(Pipeline pipeline, TopicFormats formats, OutputTopics outputs, SumBudget budget) {
        String topic = pipeline.target();
        Formats target = Formats.AUTO;
        if (topic != null) {
            target = formats.of(topic, pipeline.type() == Pipeline.Type.WORD_COUNT ? COUNTS : Formats.AUTO);
            try {
                writeSample(pipeline, target);
            } catch (Misfit misfit) {
                throw Problem.invalidRequest("The formats of " + KafkaProblems.topic(topic) + " cannot hold what the "
                        + pipeline + " writes: its output " + misfit.getMessage());
            }
        }
        return new Steps(pipeline, formats.of(pipeline.source()), target, outputs, budget);
    }

    private static void writeSample(Pipeline pipeline, Formats target) {
        Headers headers = RecordHeaderFactory.headers();
        byte[] word = "word".getBytes(UTF_8);
        if (pipeline.type() == Pipeline.Type.LINE_SPLIT) {
            TextCodec.toStored(word, target.value(), headers);
        } else if (pipeline.type() == Pipeline.Type.WORD_COUNT) {
            TextCodec.toStored(word, target.key(), headers);
            TextCodec.toStored(Long.MAX_VALUE, target.value(), headers);
        } else if (pipeline.type() == Pipeline.Type.AGGREGATE) {
            @Nullable BigDecimal[] row = pipeline.measures().newRow();
            Arrays.fill(row, BigDecimal.ONE);
            TextCodec.jsonToStored(pipeline.measures().toJson(row), target.value(), headers);
        }
    }

    /** For one partition of the source. It takes every record. */
    Step forSource(StepContext context) {
        return forSource(context, deadLetters(context)::sendRecord);
    }

    Step forSource(StepContext context, BiConsumer<ConsumerRecord<byte[], byte[]>, String> onMisfit) {
        Input input = new Input(pipeline, source, context);
        Step step =
                switch (pipeline.type()) {
                    case PIPE ->
                        new PipeStep(
                                pipeline.expressions().reshaping(),
                                context,
                                input,
                                source.value(),
                                target,
                                targetTopic());
                    case LINE_SPLIT -> new LineSplitStep(context, input, words(context), target, targetTopic());
                    case WORD_COUNT -> new WordCountStep(pipeline, context, input, budget, words(context));
                    case AGGREGATE -> new AggregateStep(pipeline, context, input, budget, source.key());
                    case TABLE -> new TableStep(pipeline, context, input, source, outputs);
                };
        return new SourceStep(step, input, context.progress(), onMisfit);
    }

    /** For one partition of what was shuffled. */
    Step forRows(StepContext context, Rows rows) {
        if (pipeline.type() == Pipeline.Type.TABLE) {
            return new LatestStep(rows, pipeline.expressions().time() != null);
        }
        TotalWriter writer = pipeline.target() == null
                ? null
                : new TotalWriter(pipeline, context, target, targetTopic(), deadLetters(context));
        return new TotalsStep(pipeline, rows, writer, budget);
    }

    private Supplier<OutputTopic> targetTopic() {
        return outputs.follow(requireNonNull(pipeline.target()));
    }

    private Words words(StepContext context) {
        return new Words(pipeline.words(), pipeline.wordRules(), source.value(), context);
    }

    private DeadLetters deadLetters(StepContext context) {
        return new DeadLetters(pipeline, context, outputs.follow(pipeline.deadLetterTopic()));
    }
}
