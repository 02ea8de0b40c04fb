package dev.sluice.cluster;

import com.google.common.collect.ImmutableMap;
import java.time.Duration;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.ClusterResource;
import org.apache.kafka.common.ClusterResourceListener;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Deserializer;

/**
 * A consumer whose polls return a bounded number of bytes. Kafka bounds only compressed sizes, and a megabyte of large,
 * well compressed records would fill the heap.
 */
public class BoundedConsumer extends KafkaConsumer<byte[], byte[]> {
    private static final int RECORDS_A_POLL = 256;
    private static final int BYTES_A_POLL = 64 * 1024;

    private final Allowance keys;
    private final Allowance values;

    public BoundedConsumer(Map<String, Object> settings) {
        this(settings, RECORDS_A_POLL, BYTES_A_POLL);
    }

    public BoundedConsumer(Map<String, Object> settings, int recordsAPoll, long bytesAPoll) {
        this(settings, recordsAPoll, new Allowance(bytesAPoll), new Allowance(bytesAPoll));
    }

    private BoundedConsumer(Map<String, Object> settings, int recordsAPoll, Allowance keys, Allowance values) {
        super(
                ImmutableMap.<String, Object>builder()
                        .putAll(settings)
                        .put(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, recordsAPoll)
                        .buildKeepingLast(),
                keys,
                values);
        this.keys = keys;
        this.values = values;
    }

    /** The listener hears of each update of the consumer's metadata, on any of its threads. */
    public void onMetadataUpdate(ClusterResourceListener listener) {
        keys.metadataListener = listener;
    }

    @Override
    public ConsumerRecords<byte[], byte[]> poll(Duration timeout) {
        keys.spent = 0;
        values.spent = 0;
        return super.poll(timeout);
    }

    /**
     * When a deserializer refuses a record, the poll returns those before it, and the next poll offers it again. The
     * first record is always taken, so the refusal never reaches the caller.
     */
    private static final class Allowance implements Deserializer<byte[]>, ClusterResourceListener {
        private final long bytes;
        private long spent;
        private volatile ClusterResourceListener metadataListener = cluster -> {};

        Allowance(long bytes) {
            this.bytes = bytes;
        }

        @Override
        public void onUpdate(ClusterResource cluster) {
            metadataListener.onUpdate(cluster);
        }

        @Override
        public byte[] deserialize(String topic, byte[] data) {
            if (spent >= bytes) {
                throw new SerializationException("Left for the next poll");
            }
            spent += data.length;
            return data;
        }

        @Override
        public byte[] deserialize(String topic, Headers headers, byte[] data) {
            byte[] taken = deserialize(topic, data);
            for (Header header : headers.toArray()) {
                byte[] value = header.value();
                spent += value == null ? 0 : value.length;
            }
            return taken;
        }
    }
}
