package dev.sluice.produce.intercept;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Metrics;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.producer.ProducerInterceptor;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.jspecify.annotations.Nullable;

/** Counts the broker's acknowledgements and failures for each topic, as a metric. */
public final class CountingInterceptor implements ProducerInterceptor<byte[], byte[]> {
    private final Map<String, Counters> topics = new ConcurrentHashMap<>();

    private record Counters(Counter acknowledged, Counter failed) {}

    @Override
    public void configure(Map<String, ?> properties) {
        // There are none.
    }

    @Override
    public ProducerRecord<byte[], byte[]> onSend(ProducerRecord<byte[], byte[]> record) {
        return record;
    }

    @Override
    public void onAcknowledgement(RecordMetadata metadata, @Nullable Exception failure) {
        Counters counters = topics.computeIfAbsent(
                metadata.topic(), topic -> new Counters(counter(topic, "acknowledged"), counter(topic, "failed")));
        (failure == null ? counters.acknowledged() : counters.failed()).increment();
    }

    private static Counter counter(String topic, String outcome) {
        return Metrics.counter("sluice.interceptor.records", "topic", topic, "outcome", outcome);
    }

    @Override
    public void close() {
        // The counters belong to the registry.
    }
}
