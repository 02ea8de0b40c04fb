package dev.sluice.pipelines.runtime;

import com.google.common.collect.Iterables;
import dev.sluice.cluster.ClientSettings;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/** Reads Sluice's own topics at start-up. Blocks. */
@Singleton
class CommittedRecords {
    private final ClientSettings clients;

    CommittedRecords(ClientSettings clients) {
        this.clients = clients;
    }

    /** Shows the reader a topic's records until it returns true, and says whether it did. */
    boolean anyMatch(String topic, Predicate<ConsumerRecord<byte[], byte[]>> reader) {
        Map<String, Object> settings = clients.consumer("pipelines-check");
        settings.put(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 0);
        try (KafkaConsumer<byte[], byte[]> consumer = new KafkaConsumer<>(settings)) {
            List<TopicPartition> partitions = consumer.partitionsFor(topic).stream()
                    .map(partition -> new TopicPartition(topic, partition.partition()))
                    .toList();
            consumer.assign(partitions);
            Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
            while (ends.entrySet().stream()
                    .anyMatch(end -> end.getValue() > 0 && consumer.position(end.getKey()) < end.getValue())) {
                if (Iterables.any(consumer.poll(Duration.ofMillis(100)), reader::test)) {
                    return true;
                }
            }
            return false;
        }
    }
}
