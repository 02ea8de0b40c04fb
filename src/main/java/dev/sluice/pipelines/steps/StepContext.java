package dev.sluice.pipelines.steps;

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

    /** The wall clock, in epoch milliseconds. */
    long now();
}
