package dev.sluice.listener;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;

/** The records of one poll, with the leases under which they were read. */
final class Poll {
    private final List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
    private final Map<TopicPartition, Lease> leases;

    /** @param leases at least one; records of other partitions are dropped */
    Poll(ConsumerRecords<byte[], byte[]> polled, Map<TopicPartition, Lease> leases) {
        this.leases = leases;
        leases.keySet().forEach(partition -> records.addAll(polled.records(partition)));
    }

    Member member() {
        return leases.values().iterator().next().holder();
    }

    List<ConsumerRecord<byte[], byte[]>> records() {
        return Collections.unmodifiableList(records);
    }

    /** Those of the records whose partition has not moved since. */
    List<ConsumerRecord<byte[], byte[]>> stillHeld(List<ConsumerRecord<byte[], byte[]>> some) {
        if (leases.values().stream().noneMatch(Lease::hasEnded)) {
            return some;
        }
        return some.stream().filter(record -> !leaseOf(record).hasEnded()).toList();
    }

    void settle(List<ConsumerRecord<byte[], byte[]>> some) {
        some.forEach(record -> leaseOf(record).settle(record.offset()));
    }

    private Lease leaseOf(ConsumerRecord<byte[], byte[]> record) {
        return requireNonNull(leases.get(new TopicPartition(record.topic(), record.partition())));
    }
}
