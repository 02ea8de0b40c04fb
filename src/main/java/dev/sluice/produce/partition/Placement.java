package dev.sluice.produce.partition;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Longs;
import dev.sluice.cluster.TopicInfo;
import dev.sluice.json.ByteScan;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import dev.sluice.record.BasicFormat;
import dev.sluice.record.Format;
import dev.sluice.record.Formats;
import org.apache.kafka.clients.producer.Partitioner;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/**
 * Asks a Kafka partitioner where a record goes. That happens before the producer gets any of a batch, so each request
 * can have its own partitioner, and a refusal leaves nothing half sent.
 */
public record Placement(Partitioner partitioner, Sees sees) {
    /** Decoding is spared where the partitioner does not look at the objects. */
    public enum Sees {
        BYTES,
        KEY_OBJECT,
        BOTH_OBJECTS
    }

    public int partitionOf(ProducerRecord<byte[], byte[]> record, Formats formats, TopicInfo topic) {
        Object key = sees == Sees.BYTES ? record.key() : asObject(record.key(), formats.key());
        Object value = sees == Sees.BOTH_OBJECTS ? asObject(record.value(), formats.value()) : record.value();
        int partition;
        try {
            partition = partitioner.partition(topic.name(), key, record.key(), value, record.value(), topic.layout());
        } catch (RuntimeException refusal) {
            throw new Problem(ErrorCode.INVALID_RECORD, "The partitioner refused the record: " + refusal.getMessage());
        }
        if (partition < 0 || partition >= topic.partitions()) {
            throw new Problem(
                    ErrorCode.INTERNAL_ERROR,
                    "The partitioner " + partitioner.getClass().getName() + " chose partition " + partition + " of "
                            + topic.partitions());
        }
        return partition;
    }

    /** What a Java producer with the matching serializer would have been given. */
    private static @Nullable Object asObject(byte @Nullable [] stored, Format format) {
        if (stored == null || format == BasicFormat.BINARY) {
            return stored;
        }
        if (format == BasicFormat.LONG && stored.length == Long.BYTES) {
            return Longs.fromByteArray(stored);
        }
        return ByteScan.isUtf8(stored) ? new String(stored, UTF_8) : stored;
    }
}
