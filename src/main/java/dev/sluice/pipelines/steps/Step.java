package dev.sluice.pipelines.steps;

import org.apache.kafka.clients.consumer.ConsumerRecord;

/** What a pipeline does with the records of one partition. Steps know nothing of Kafka Streams or a cluster. */
public interface Step {
    /** Throws {@link dev.sluice.record.Misfit}, before it has sent anything, for a record it cannot take. */
    void process(ConsumerRecord<byte[], byte[]> record);

    /** Sends what was held back, and gives what to run once the commit has succeeded. */
    default Runnable beforeCommit() {
        return () -> {};
    }

    /** Gives back its memory. All that it processed has been through {@link #beforeCommit}, and more may come. */
    default void rest() {}

    default void close() {}
}
