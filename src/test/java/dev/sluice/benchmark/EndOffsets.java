package dev.sluice.benchmark;

import com.google.common.collect.Maps;
import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.sluice.testing.Kafka;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.Set;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;

/** Watches a target by its offsets alone, as reading along would take a core from the contender. */
final class EndOffsets {
    private static final Duration INTERVAL = Duration.ofMillis(50);

    private final Kafka kafka;
    private final Set<TopicPartition> partitions;

    EndOffsets(Kafka kafka, String topic) {
        this.kafka = kafka;
        partitions = kafka.endOffsets(topic).keySet();
    }

    /** Waits a moment, and gives their sum. Empty while a transaction is open or records are arriving. */
    OptionalLong poll() {
        Uninterruptibles.sleepUninterruptibly(INTERVAL);
        long stable = sum(IsolationLevel.READ_COMMITTED);
        return stable == sum(IsolationLevel.READ_UNCOMMITTED) ? OptionalLong.of(stable) : OptionalLong.empty();
    }

    private long sum(IsolationLevel level) {
        return Futures.getUnchecked(kafka.admin()
                        .listOffsets(
                                Maps.asMap(partitions, partition -> OffsetSpec.latest()), new ListOffsetsOptions(level))
                        .all())
                .values()
                .stream()
                .mapToLong(end -> end.offset())
                .sum();
    }
}
