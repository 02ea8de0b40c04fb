package dev.sluice.pipelines.topology;

import dev.sluice.pipelines.definition.Pipeline;
import dev.sluice.pipelines.definition.Pipelines;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.streams.processor.internals.DefaultKafkaClientSupplier;

/** Streams' usual clients, which also keep each thread's {@link Worker} informed, and make {@link Bundle}s. */
@Singleton
public class StreamThreadClients extends DefaultKafkaClientSupplier {

    private final Set<String> sources;

    StreamThreadClients(Pipelines pipelines) {
        sources = pipelines.all().stream().map(Pipeline::source).collect(Collectors.toSet());
    }

    @Override
    public Consumer<byte[], byte[]> getConsumer(Map<String, Object> settings) {
        return new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer()) {
            private final Worker worker = new Worker(this);

            @Override
            public ConsumerRecords<byte[], byte[]> poll(Duration timeout) {
                worker.adoptThread();
                return Bundle.pack(super.poll(timeout), sources);
            }

            /** How Streams commits when exactly-once is turned off. */
            @Override
            public void commitSync(Map<TopicPartition, OffsetAndMetadata> offsets) {
                super.commitSync(offsets);
                worker.committed();
            }
        };
    }

    @Override
    public Producer<byte[], byte[]> getProducer(Map<String, Object> settings) {
        return new WorkerProducer(settings);
    }
}
