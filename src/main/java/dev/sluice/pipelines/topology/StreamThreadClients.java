package dev.sluice.pipelines.topology;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Future;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.streams.processor.internals.DefaultKafkaClientSupplier;
import org.jspecify.annotations.Nullable;

/** Streams' usual clients, which also keep each thread's {@link Worker} informed. */
public final class StreamThreadClients extends DefaultKafkaClientSupplier {
    /** The producer bounds the bytes that it holds, but a word takes twenty times its bytes on the heap until it is stored. */
    private static final int MOST_IN_FLIGHT = 50_000;

    @Override
    public Consumer<byte[], byte[]> getConsumer(Map<String, Object> settings) {
        return new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer()) {
            private final Worker worker = new Worker(this);

            @Override
            public ConsumerRecords<byte[], byte[]> poll(Duration timeout) {
                worker.adoptThread();
                return super.poll(timeout);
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
        return new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer()) {
            private int unflushed;

            @Override
            public void beginTransaction() {
                super.beginTransaction();
                Worker.current().began(this);
            }

            @Override
            public Future<RecordMetadata> send(ProducerRecord<byte[], byte[]> record, @Nullable Callback callback) {
                if (++unflushed == MOST_IN_FLIGHT) {
                    flush();
                }
                return super.send(record, callback);
            }

            @Override
            public void flush() {
                super.flush();
                unflushed = 0;
            }

            @Override
            public void commitTransaction() {
                Worker.current().ending();
                super.commitTransaction();
                Worker.current().committed();
            }

            @Override
            public void abortTransaction() {
                Worker.current().ending();
                super.abortTransaction();
            }
        };
    }
}
