package dev.sluice.read;

import dev.sluice.record.Formats;
import dev.sluice.record.JsonBuffer;
import dev.sluice.record.RecordWriter;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/**
 * What the feed has just seen of one topic, partition by partition. It is given to each follower in turn, on the feed's
 * thread.
 */
final class Arrival {
    private final List<Stretch> stretches;
    private final Map<Formats, Map<ConsumerRecord<byte[], byte[]>, byte[]>> rendered = new HashMap<>();

    /** Every committed record from one offset up to, and not including, another. It may be empty. */
    record Stretch(int partition, long from, long to, List<ConsumerRecord<byte[], byte[]>> records) {}

    Arrival(List<Stretch> stretches) {
        this.stretches = stretches;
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
