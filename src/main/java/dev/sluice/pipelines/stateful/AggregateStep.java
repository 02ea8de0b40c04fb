package dev.sluice.pipelines.stateful;

import dev.sluice.expressions.Evaluator;
import dev.sluice.pipelines.aggregation.Measure;
import dev.sluice.pipelines.definition.Pipeline;
import dev.sluice.pipelines.steps.Input;
import dev.sluice.pipelines.steps.Progress.Statistic;
import dev.sluice.pipelines.steps.StepContext;
import dev.sluice.pipelines.steps.TextCodec;
import dev.sluice.pipelines.store.RowKeys;
import dev.sluice.record.Format;
import java.math.BigDecimal;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** An aggregation whose key and measures are expressions. */
public final class AggregateStep extends PartialAggregation {
    private final Format keyFormat;
    private final @Nullable Evaluator groupBy;
    private final @Nullable Evaluator[] arguments;
    private final @Nullable BigDecimal[] row;

    public AggregateStep(Pipeline pipeline, StepContext context, Input input, SumBudget budget, Format keyFormat) {
        super(pipeline, context, input, budget, RowKeys.LONGEST);
        this.keyFormat = keyFormat;
        groupBy = input.bindIfSet(pipeline.expressions().groupBy());
        arguments = measures.list().stream()
                .map(measure -> input.bindIfSet(measure.argument()))
                .toArray(Evaluator[]::new);
        row = measures.newRow();
    }

    @Override
    public void process(ConsumerRecord<byte[], byte[]> record) {
        if (record.value() == null) {
            context.skipEmpty();
            return;
        }
        byte[] key = Shuffle.checkKey(groupBy == null ? TextCodec.keyOf(record, keyFormat) : groupBy.text());
        Evaluator leftOut = null;
        for (int measure = 0; measure < arguments.length; measure++) {
            BigDecimal number = numberFor(measure);
            measures.put(row, measure, number);
            leftOut = number == null ? arguments[measure] : leftOut;
        }
        begin(record);
        if (leftOut != null) {
            context.skip(Statistic.MISSING_FIELD, leftOut::whatIsMissing);
        }
        add(key, 0, key.length, row);
    }

    private @Nullable BigDecimal numberFor(int measure) {
        Evaluator argument = arguments[measure];
        if (argument != null && measures.list().get(measure).kind() != Measure.Kind.COUNT) {
            return argument.number();
        }
        return argument == null || argument.isPresent() ? BigDecimal.ONE : null;
    }
}
