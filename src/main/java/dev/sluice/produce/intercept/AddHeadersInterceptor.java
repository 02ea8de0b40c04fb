package dev.sluice.produce.intercept;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Preconditions;
import com.google.common.collect.Iterables;
import dev.sluice.internals.RecordHeaderFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.clients.producer.ProducerInterceptor;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;

/** Adds a header for each property {@code header.<name>}, after the record's own. */
public final class AddHeadersInterceptor implements ProducerInterceptor<byte[], byte[]> {
    private static final String PREFIX = "header.";

    private final List<Header> added = new ArrayList<>();

    @Override
    public void configure(Map<String, ?> properties) {
        new TreeMap<>(properties).forEach((name, value) -> {
            if (name.startsWith(PREFIX)) {
                added.add(RecordHeaderFactory.header(
                        name.substring(PREFIX.length()), value.toString().getBytes(UTF_8)));
            }
        });
        Preconditions.checkArgument(!added.isEmpty(), "it needs at least one properties.header.<name>");
    }

    @Override
    public ProducerRecord<byte[], byte[]> onSend(ProducerRecord<byte[], byte[]> record) {
        return new ProducerRecord<>(
                record.topic(),
                record.partition(),
                record.timestamp(),
                record.key(),
                record.value(),
                Iterables.concat(record.headers(), added));
    }

    @Override
    public void close() {
        // Nothing is held open.
    }
}
