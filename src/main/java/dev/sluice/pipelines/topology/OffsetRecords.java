package dev.sluice.pipelines.topology;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.cluster.TopicLog;
import dev.sluice.pipelines.definition.Generation;
import dev.sluice.pipelines.steps.Progress;
import io.vertx.core.json.JsonObject;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;

/**
 * The records of a generation's offsets topic, which every later release must read. Each commit adds one, so the
 * pipeline keeps its place after Kafka has forgotten the offsets of its group.
 */
public final class OffsetRecords {
    /** A key of its own keeps a place that is inherited from replacing a later commit. */
    private static final String INHERITED = "/inherited";

    private OffsetRecords() {}

    static ProducerRecord<byte[], byte[]> of(Generation generation, TopicPartition partition, Progress progress) {
        return new ProducerRecord<>(
                generation.offsetsTopic(),
                0,
                keyOf(partition).getBytes(UTF_8),
                valueOf(progress).getBytes(UTF_8));
    }

    /** Where a generation goes on that has run elsewhere so far. */
    public static ProducerRecord<String, String> inherited(
            Generation generation, TopicPartition partition, Progress progress) {
        return new ProducerRecord<>(generation.offsetsTopic(), 0, keyOf(partition) + INHERITED, valueOf(progress));
    }

    private static String keyOf(TopicPartition partition) {
        return partition.topic() + "/" + partition.partition();
    }

    private static String valueOf(Progress progress) {
        return new JsonObject(new LinkedHashMap<>(progress.toNumbers())).encode();
    }

    /** The latest of each partition. Blocks. */
    public static Map<TopicPartition, Progress> read(TopicLog log) {
        Map<TopicPartition, Progress> inherited = new HashMap<>();
        Map<TopicPartition, Progress> committed = new HashMap<>();
        log.readOn((key, value) -> {
            if (value != null) {
                String[] parts = key.split("/", -1);
                (key.endsWith(INHERITED) ? inherited : committed)
                        .put(
                                new TopicPartition(parts[0], Integer.parseInt(parts[1])),
                                Progress.read(new JsonObject(value)::getLong).orElseThrow());
            }
        });
        inherited.putAll(committed);
        return inherited;
    }
}
