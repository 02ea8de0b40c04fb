package dev.sluice.pipelines.steps;

import dev.sluice.pipelines.steps.Progress.Statistic;
import dev.sluice.record.Misfit;
import dev.sluice.record.Side;
import java.util.function.BiConsumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Counts the source's records, filters them, and sets aside each that the pipeline's own step cannot take. */
public record SourceStep(
        Step step, Input input, Progress progress, BiConsumer<ConsumerRecord<byte[], byte[]>, String> onMisfit)
        implements Step {

    @Override
    public void process(ConsumerRecord<byte[], byte[]> record) {
        progress.increment(Statistic.PROCESSED);
        try {
            if (input.admits(record)) {
                step.process(record);
            }
        } catch (Misfit misfit) {
            onMisfit.accept(record, misfit.describe(Side.VALUE));
        }
    }

    @Override
    public Runnable beforeCommit() {
        input.release();
        return step.beforeCommit();
    }

    @Override
    public void rest() {
        step.rest();
    }

    @Override
    public void close() {
        step.close();
    }
}
