package dev.sluice.pipelines.topology;

import dev.sluice.cluster.ProducerParts;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.BufferExhaustedException;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.clients.producer.internals.BuiltInPartitioner;
import org.apache.kafka.clients.producer.internals.RecordAccumulator;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.errors.InterruptException;

/**
 * Sends the records of one transaction. Once {@code send} has brought a partition into it, further records go straight
 * into the producer's batches: the rest of {@code send} would repeat the same checks, at twice the cost of a short
 * record. Batching, sequence numbers, retries and the failing of the transaction stay the producer's.
 */
final class Appender {
    private final Producer<byte[], byte[]> producer;
    private final ProducerParts parts;
    private final Map<String, Lane> lanes = new HashMap<>();

    /** The accumulator reads the clock itself for each new batch, which is where the time matters. */
    private final long began = System.currentTimeMillis();

    /** A topic as the producer knew it after its first record, and which of its partitions are in the transaction. */
    private record Lane(Cluster cluster, boolean[] joined) {}

    Appender(Producer<byte[], byte[]> producer, ProducerParts parts) {
        this.producer = producer;
        this.parts = parts;
    }

    /** Whether {@code send} would do nothing with a record but what is done here. */
    static boolean suits(Map<String, Object> producerSettings) {
        return Stream.of(
                        ProducerConfig.INTERCEPTOR_CLASSES_CONFIG,
                        ProducerConfig.PARTITIONER_CLASS_CONFIG,
                        ProducerConfig.PARTITIONER_IGNORE_KEYS_CONFIG)
                .noneMatch(producerSettings::containsKey);
    }

    /** Takes a record with a timestamp that its topic accepts. When this throws, it has not been sent. */
    void send(ProducerRecord<byte[], byte[]> record) {
        Lane lane = lanes.get(record.topic());
        int partition = lane == null ? -1 : partitionOf(record, lane.joined().length);
        if (lane == null || partition < 0 || partition >= lane.joined().length) {
            if (isUnderWay(producer.send(record, null))) {
                lanes.computeIfAbsent(record.topic(), this::open);
            }
        } else if (lane.joined()[partition]) {
            append(record, partition, lane.cluster());
        } else {
            lane.joined()[partition] = isUnderWay(producer.send(
                    new ProducerRecord<>(
                            record.topic(),
                            partition,
                            record.timestamp(),
                            record.key(),
                            record.value(),
                            record.headers()),
                    null));
        }
    }

    /** The producer reports some refusals through a future that is done at once. */
    private static boolean isUnderWay(Future<RecordMetadata> sent) {
        return !sent.isDone();
    }

    private Lane open(String topic) {
        Cluster cluster = parts.metadata().fetch();
        return new Lane(cluster, new boolean[cluster.partitionsForTopic(topic).size()]);
    }

    private static int partitionOf(ProducerRecord<byte[], byte[]> record, int partitions) {
        if (record.partition() != null) {
            return record.partition();
        }
        return record.key() == null || partitions == 0
                ? -1
                : BuiltInPartitioner.partitionForKey(record.key(), partitions);
    }

    private void append(ProducerRecord<byte[], byte[]> record, int partition, Cluster cluster) {
        try {
            RecordAccumulator.RecordAppendResult result = parts.accumulator()
                    .append(
                            record.topic(),
                            partition,
                            record.timestamp(),
                            record.key(),
                            record.value(),
                            record.headers().toArray(),
                            null,
                            0,
                            began,
                            cluster);
            // A full batch is followed by a new one, or leaves when it has lingered.
            if (result.newBatchCreated) {
                parts.sender().wakeup();
            }
        } catch (BufferExhaustedException full) {
            // This one waits for room, as long as the producer's settings allow.
            var unused = producer.send(record, null);
        } catch (InterruptedException interrupted) {
            throw new InterruptException(interrupted);
        }
    }
}
