package dev.sluice.produce.intercept;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Bytes;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerInterceptor;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Appends the property {@code suffix} to each value. A tombstone stays one. */
public final class AppendSuffixInterceptor implements ProducerInterceptor<byte[], byte[]> {
    private byte[] suffix = {};

    @Override
    public void configure(Map<String, ?> properties) {
        Object text = properties.get("suffix");
        if (text == null) {
            throw new IllegalArgumentException("it needs properties.suffix");
        }
        suffix = text.toString().getBytes(UTF_8);
    }

    @Override
    public ProducerRecord<byte[], byte[]> onSend(ProducerRecord<byte[], byte[]> record) {
        if (record.value() == null) {
            return record;
        }
        byte[] value = Bytes.concat(record.value(), suffix);
        return new ProducerRecord<>(
                record.topic(), record.partition(), record.timestamp(), record.key(), value, record.headers());
    }

    @Override
    public void close() {
        // Nothing is held open.
    }
}
