package dev.sluice.listener;

import static java.util.Objects.requireNonNull;

import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerInterceptor;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Hands SmallRye each {@link Run} as the value of one record. Wrapping every record in a message with a context of its
 * own would cost more than fetching it. The last of the consumer's interceptors; Kafka makes it by name.
 */
@RegisterForReflection
public final class Bundler implements ConsumerInterceptor<Object, Object> {
    private @Nullable PollBudget budget;

    @Override
    public void configure(Map<String, ?> settings) {
        budget = PollBudget.of(settings);
    }

    @Override
    public ConsumerRecords<Object, Object> onConsume(ConsumerRecords<Object, Object> polled) {
        @SuppressWarnings("unchecked") // The channel's deserializers give bytes.
        ConsumerRecords<byte[], byte[]> bytes = (ConsumerRecords<byte[], byte[]>) (Object) polled;
        Map<TopicPartition, List<ConsumerRecord<Object, Object>>> bundles = new HashMap<>();
        for (TopicPartition partition : bytes.partitions()) {
            Run run = requireNonNull(budget).member().polled(partition, bytes.records(partition));
            bundles.put(
                    partition, List.of(new ConsumerRecord<>(partition.topic(), partition.partition(), 0, null, run)));
        }
        return new ConsumerRecords<>(bundles, polled.nextOffsets());
    }

    @Override
    public void onCommit(Map<TopicPartition, OffsetAndMetadata> offsets) {}

    @Override
    public void close() {}
}
