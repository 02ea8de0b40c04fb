package dev.sluice.listener;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;

/** The records of one poll, with the leases under which they were read. */
final class Poll {
    private final List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
    private final Map<TopicPartition, Lease> leases = new HashMap<>();
    private final Member member;

    /** Takes at least one run. */
    Poll(List<Run> runs) {
        member = runs.get(0).lease().holder();
        for (Run run : runs) {
            leases.put(run.partition(), run.lease());
            records.addAll(run.records());
        }
    }

    Member member() {
        return member;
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
        int start = 0;
        for (int end = 1; end <= some.size(); end++) {
            ConsumerRecord<byte[], byte[]> last = some.get(end - 1);
            if (end == some.size() || !inOnePartition(last, some.get(end))) {
                leaseOf(last).settle(end - start, last);
                start = end;
            }
        }
    }

    private static boolean inOnePartition(ConsumerRecord<?, ?> a, ConsumerRecord<?, ?> b) {
        return a.partition() == b.partition() && a.topic().equals(b.topic());
    }

    private Lease leaseOf(ConsumerRecord<byte[], byte[]> record) {
        return requireNonNull(leases.get(new TopicPartition(record.topic(), record.partition())));
    }
}
