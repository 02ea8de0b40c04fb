package dev.sluice.pipelines.topology;

import java.util.List;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;

/**
 * Records for one sink, which are forwarded as one. They ride as a header of a carrier record, and the stream thread's
 * producer sends them in its place. Never empty.
 *
 * @param afterCommit runs on the stream thread, once the transaction that they are in has been committed
 */
public record OutputBatch(List<ProducerRecord<byte[], byte[]>> records, Runnable afterCommit) implements Header {
    private static final String KEY = "sluice.output-batch";
    private static final byte[] NOTHING = {};

    /** Null for the headers of any other record. */
    public static @Nullable OutputBatch in(Headers headers) {
        return headers.lastHeader(KEY) instanceof OutputBatch batch ? batch : null;
    }

    Record<byte[], byte[]> carrier(long now) {
        Record<byte[], byte[]> carrier = new Record<>(null, NOTHING, now);
        carrier.headers().add(this);
        return carrier;
    }

    @Override
    public String key() {
        return KEY;
    }

    @Override
    public byte[] value() {
        return NOTHING;
    }

    @Override
    public String toString() {
        return records.size() + " records";
    }
}
