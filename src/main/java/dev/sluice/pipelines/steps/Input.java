package dev.sluice.pipelines.steps;

import dev.sluice.expressions.Evaluator;
import dev.sluice.expressions.Expression;
import dev.sluice.expressions.Scope;
import dev.sluice.pipelines.definition.Pipeline;
import dev.sluice.pipelines.steps.Progress.Statistic;
import dev.sluice.record.Formats;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** The source record at hand, as a pipeline's expressions see it. */
public final class Input {
    private final Pipeline pipeline;
    private final StepContext context;
    private final Scope scope;
    private final @Nullable Evaluator where;
    private final @Nullable Evaluator time;

    public Input(Pipeline pipeline, Formats formats, StepContext context) {
        this.pipeline = pipeline;
        this.context = context;
        scope = new Scope(formats);
        where = bindIfSet(pipeline.expressions().where());
        time = bindIfSet(pipeline.expressions().time());
    }

    Evaluator bind(Expression expression) {
        return scope.bind(expression);
    }

    public @Nullable Evaluator bindIfSet(@Nullable Expression expression) {
        return expression == null ? null : bind(expression);
    }

    /** Moves to a record, and says whether {@code where} lets it pass. A table takes every tombstone. */
    boolean admits(ConsumerRecord<byte[], byte[]> record) {
        scope.moveTo(record);
        if (where == null || (record.value() == null && pipeline.type() == Pipeline.Type.TABLE)) {
            return true;
        }
        Boolean passes = where.condition();
        if (passes == null) {
            context.skip(Statistic.MISSING_FIELD, where::whatIsMissing);
        }
        return passes != null && passes;
    }

    /** Of the record at hand, in epoch milliseconds. A tombstone has no field to take it from. */
    public long timeOf(ConsumerRecord<byte[], byte[]> record) {
        if (time != null && record.value() != null) {
            return time.time();
        }
        return pipeline.timestamps() == Pipeline.Timestamps.RECORD && record.timestamp() >= 0
                ? record.timestamp()
                : context.now();
    }

    void release() {
        scope.moveTo(null);
    }
}
