package dev.sluice.pipelines.steps;

import java.util.function.Supplier;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Where a {@link Step} runs. */
public interface StepContext {
    /** The topics that a pipeline writes, by their role. */
    enum Sink {
        TARGET,
        SUMS,
        DEAD_LETTERS,
        OFFSETS
    }

    /** In the transaction that commits the record which is being processed. */
    void send(Sink sink, ProducerRecord<byte[], byte[]> record);

    Progress progress();

    /** Counts the record at hand as left out, wholly or in part. Only a dry run asks why. */
    default void skip(Progress.Statistic statistic, Supplier<String> reason) {
        progress().increment(statistic);
    }

    default void skipEmpty() {
        skip(Progress.Statistic.EMPTY, () -> "The value is empty");
    }

    /** The wall clock, in epoch milliseconds. */
    long now();
}
