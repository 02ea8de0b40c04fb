package dev.sluice.pipelines.steps;

import dev.sluice.pipelines.steps.Progress.Statistic;
import dev.sluice.record.Misfit;
import dev.sluice.record.Side;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Counts the source's records, and makes a dead letter of each that the pipeline's own step cannot take. */
record SourceStep(Step step, Progress progress, DeadLetters deadLetters) implements Step {
    @Override
    public void process(ConsumerRecord<byte[], byte[]> record) {
        progress.increment(Statistic.PROCESSED);
        try {
            step.process(record);
        } catch (Misfit misfit) {
            deadLetters.sendRecord(record, misfit.describe(Side.VALUE));
        }
    }

    @Override
    public Runnable beforeCommit() {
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
