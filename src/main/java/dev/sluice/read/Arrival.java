package dev.sluice.read;

import dev.sluice.json.JsonBuffer;
import dev.sluice.record.Formats;
import dev.sluice.record.RecordWriter;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.Uuid;

/**
 * What the feed has just seen of one topic, partition by partition. It is given to each follower in turn, on the feed's
 * thread.
 */
final class Arrival {
    private final Uuid topicId;
    private final Map<Integer, Long> heads;
    private final List<Stretch> stretches;
    private final Map<Formats, Map<ConsumerRecord<byte[], byte[]>, byte[]>> rendered = new HashMap<>();

    /** Every committed record from one offset up to, and not including, another. It may be empty. */
    record Stretch(int partition, long from, long to, List<ConsumerRecord<byte[], byte[]>> records) {
        /** Says only that the partition has come this far. */
        static Stretch at(int partition, long head) {
            return new Stretch(partition, head, head, List.of());
        }
    }

    Arrival(Uuid topicId, Map<Integer, Long> heads, List<Stretch> stretches) {
        this.topicId = topicId;
        this.heads = heads;
        this.stretches = stretches;
    }

    Uuid topicId() {
        return topicId;
    }

    /** How far the feed has seen each partition. Any thread may read it, and it goes on growing. */
    Map<Integer, Long> heads() {
        return heads;
    }

    List<Stretch> stretches() {
        return stretches;
    }

    /** Rendered once for all the followers that share the formats. */
    BiConsumer<ConsumerRecord<byte[], byte[]>, JsonBuffer> json(Formats formats) {
        Map<ConsumerRecord<byte[], byte[]>, byte[]> known =
                rendered.computeIfAbsent(formats, any -> new IdentityHashMap<>());
        RecordWriter writer = EventChunk.newWriter();
        return (record, json) -> json.raw(known.computeIfAbsent(record, any -> writer.render(record, formats)));
    }
}
