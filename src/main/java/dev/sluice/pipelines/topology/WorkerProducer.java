package dev.sluice.pipelines.topology;

import static java.util.Objects.requireNonNull;

import dev.sluice.cluster.ProducerParts;
import java.util.Map;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/** A stream thread's producer, which tells its {@link Worker} of transactions. Only that thread calls. */
final class WorkerProducer extends KafkaProducer<byte[], byte[]> {
    /** The producer bounds the bytes that it holds, but a word takes twenty times its bytes on the heap until it is stored. */
    private static final int MOST_IN_FLIGHT = 50_000;

    private final @Nullable ProducerParts parts;
    private @Nullable Appender appender;
    private int unflushed;

    WorkerProducer(Map<String, Object> settings) {
        super(settings, new ByteArraySerializer(), new ByteArraySerializer());
        parts = Appender.suits(settings) ? ProducerParts.of(this) : null;
    }

    /**
     * Sends without Streams' bookkeeping for each record, if a transaction is open: should the send fail, so does the
     * commit. False leaves the record to Streams, which begins a transaction or knows what the producer's failure means.
     */
    boolean trySend(ProducerRecord<byte[], byte[]> record) {
        if (appender == null) {
            return false;
        }
        try {
            boundInFlight();
            requireNonNull(appender).send(record);
            return true;
        } catch (KafkaException | IllegalStateException unusable) {
            appender = null;
            return false;
        }
    }

    @Override
    public void beginTransaction() {
        super.beginTransaction();
        startAppending();
        Worker.current().began(this);
    }

    private void startAppending() {
        appender = parts == null ? null : new Appender(this, parts);
    }

    @Override
    public Future<RecordMetadata> send(ProducerRecord<byte[], byte[]> record, @Nullable Callback callback) {
        if (appender == null) {
            boundInFlight();
        }
        return super.send(record, callback);
    }

    private void boundInFlight() {
        if (++unflushed == MOST_IN_FLIGHT) {
            flush();
        }
    }

    @Override
    public void flush() {
        super.flush();
        unflushed = 0;
        if (appender != null) {
            // So that the next record goes through send, which throws if one of these has failed.
            startAppending();
        }
    }

    @Override
    public void commitTransaction() {
        appender = null;
        super.commitTransaction();
        Worker.current().committed();
    }

    @Override
    public void abortTransaction() {
        appender = null;
        super.abortTransaction();
    }
}
