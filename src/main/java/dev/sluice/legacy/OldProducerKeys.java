package dev.sluice.legacy;

import static dev.sluice.legacy.OldKey.gone;
import static dev.sluice.legacy.OldKey.renamed;
import static dev.sluice.legacy.OldKey.respelt;

import com.google.common.base.Ascii;
import com.google.common.primitives.Ints;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.RoundRobinPartitioner;

/** What changed for the Scala producer of Kafka 0.8, and for the Java producer of 0.8.2. */
final class OldProducerKeys {
    static final String PARTITIONER_CHANGED =
            "The default partitioner changed: 0.8 placed a key by its hashCode, and today's client uses murmur2 of its"
                    + " bytes, so keys move to other partitions. To keep string keys where they are, write through"
                    + " Sluice with partitioner=hashcode.";

    private static final String SERIALIZATION = "org.apache.kafka.common.serialization.";
    static final String BYTES = SERIALIZATION + "ByteArraySerializer";
    private static final String FOREVER = Long.toString(Long.MAX_VALUE);
    private static final String ENCODERS = "An Encoder of your own must be rewritten as a Serializer; until then,"
            + " ByteArraySerializer sends the bytes that it makes.";
    private static final String ALSO_METADATA = "It now limits the wait for metadata and for buffer space together,"
            + " so 0 fails the first send to each topic.";

    static final List<OldKey> ALL = List.of(
            renamed("metadata.broker.list", "bootstrap.servers", ""),
            new OldKey(
                    "request.required.acks",
                    "acks",
                    OldProducerKeys::acks,
                    "Only acks=all keeps a record when its leader fails, and allows idempotence."),
            new OldKey("acks", "acks", OldProducerKeys::acks, "A number of replicas is now min.insync.replicas."),
            new OldKey("serializer.class", "value.serializer", OldProducerKeys::serializer, ENCODERS),
            new OldKey("key.serializer.class", "key.serializer", OldProducerKeys::serializer, ENCODERS),
            new OldKey(
                    "partitioner.class",
                    "partitioner.class",
                    value -> value.equals(RoundRobinPartitioner.class.getName()) ? value : null,
                    "A partitioner must now implement org.apache.kafka.clients.producer.Partitioner. "
                            + PARTITIONER_CHANGED),
            respelt(
                    "compression.codec",
                    "compression.type",
                    Map.of("0", "none", "1", "gzip", "2", "snappy", "3", "lz4"),
                    ""),
            gone("compressed.topics", "compression.type applies to every topic that a producer writes."),
            gone(
                    "producer.type",
                    "Every send is asynchronous; wait on its Future to be synchronous. In Sluice, choose with ?mode=."),
            renamed(
                    "message.send.max.retries",
                    "retries",
                    "It is best left unset: the client then retries, without duplicates, until delivery.timeout.ms."),
            new OldKey(
                    "topic.metadata.refresh.interval.ms",
                    "metadata.max.age.ms",
                    value -> value.startsWith("-") ? null : value,
                    "The periodic refresh cannot be turned off."),
            renamed(
                    "queue.buffering.max.ms",
                    "linger.ms",
                    "0.8 applied it only with producer.type=async; today it also delays a send that you wait for."),
            gone("queue.buffering.max.messages", "The queue is limited in bytes, by buffer.memory."),
            respelt("queue.enqueue.timeout.ms", "max.block.ms", Map.of("-1", FOREVER), ALSO_METADATA),
            gone("batch.num.messages", "A batch is limited in bytes, by batch.size, and in time, by linger.ms."),
            renamed("metadata.fetch.timeout.ms", "max.block.ms", ALSO_METADATA),
            renamed("timeout.ms", "request.timeout.ms", ""),
            gone("block.on.buffer.full", "A send waits for buffer space for as long as max.block.ms allows."));

    private OldProducerKeys() {}

    /** Until 0.8.2 a producer could ask for any number of replicas. */
    private static String acks(String value) {
        Integer replicas = Ints.tryParse(value);
        return replicas != null && (replicas == -1 || replicas > 1) ? "all" : value;
    }

    static String serializer(String encoder) {
        return switch (Ascii.toLowerCase(encoder)) {
            case "kafka.serializer.stringencoder" -> SERIALIZATION + "StringSerializer";
            case "kafka.serializer.nullencoder" -> SERIALIZATION + "VoidSerializer";
            default -> encoder.startsWith(SERIALIZATION) ? encoder : BYTES;
        };
    }
}
