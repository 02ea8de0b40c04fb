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
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/** A stream thread's producer, which tells its {@link Worker} of transactions. Only that thread calls. */
final class WorkerProducer extends KafkaProducer<byte[], byte[]> {
    /** What the producer keeps on the heap for a record until it is stored, and Streams as much again for those that it sends. */
    private static final int RECORD_OVERHEAD = 120;

    private final long mostInFlight;
    private final @Nullable ProducerParts parts;
    private @Nullable Appender appender;
    private long unflushed;

    /** The limit is in bytes. {@code buffer.memory} cannot be it, as that must hold the largest record, and counts no overhead. */
    WorkerProducer(Map<String, Object> settings, long mostInFlight) {
        super(settings, new ByteArraySerializer(), new ByteArraySerializer());
        this.mostInFlight = mostInFlight;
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
            boundInFlight(record, RECORD_OVERHEAD);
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
        boundInFlight(record, 2 * RECORD_OVERHEAD);
        return super.send(record, callback);
    }

    private void boundInFlight(ProducerRecord<byte[], byte[]> record, int overhead) {
        if (unflushed >= mostInFlight) {
            flush();
        }
        unflushed += overhead + OutputTopic.lengthOf(record.key()) + OutputTopic.lengthOf(record.value());
        for (Header header : record.headers().toArray()) {
            unflushed += header.key().length() + OutputTopic.lengthOf(header.value());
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
