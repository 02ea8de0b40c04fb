package dev.sluice.position;

import java.util.Set;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RetriableException;

/** The consumer must be closed. A new one will read the partitions. */
final class StuckConsumerException extends RetriableException {
    private static final long serialVersionUID = 1;

    StuckConsumerException(Set<TopicPartition> partitions) {
        super("The consumer has lost track of the leaders of " + partitions);
    }
}
