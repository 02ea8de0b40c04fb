package dev.sluice.pipelines.topology;

import org.apache.kafka.clients.consumer.ConsumerRecord;

/** What one type of pipeline does with the records of one source partition. */
interface Step {
    /** Throws {@link dev.sluice.record.Misfit}, before it has sent or counted anything, for a record it cannot take. */
    void process(ConsumerRecord<byte[], byte[]> record, long timestamp);

    /** Sends what was held back. */
    default void beforeCommit() {}

    default void close() {}
}
