package dev.sluice.listener;

import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/**
 * Where pushed records go. To add one, implement this in a bean with {@code @Identifier("name")}, and set
 * {@code sluice.listener.target=name}. It may block. Each consumer makes one call at a time.
 */
public interface ListenerTarget {

    /**
     * Returning lets the records be committed. An unchecked exception rejects them: they come again in halves, and a
     * record that is rejected alone goes to the dead-letter topic. So a record can come more than once.
     *
     * @param consumer the name of the consumer that polled the records
     * @param records at least one, in order for each partition
     * @throws Outage to get the same records again later, for as long as it takes
     */
    void deliver(String consumer, List<ConsumerRecord<byte[], byte[]>> records) throws Outage;
}
