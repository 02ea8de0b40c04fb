package dev.sluice.pipelines.clients;

import dev.sluice.pipelines.steps.OutputTopic;
import dev.sluice.pipelines.topology.OutputBatch;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** A stream thread's producer, which sends the records of an {@link OutputBatch} in place of its carrier. Only that thread calls. */
final class BatchingProducer extends KafkaProducer<byte[], byte[]> {
    /** What the producer keeps on the heap for a record until it is stored. */
    private static final int RECORD_OVERHEAD = 160;

    private final long mostInFlight;
    private final boolean transactional;
    private final Queue<Runnable> afterCommit = new ArrayDeque<>();
    private long unflushed;

    /** The limit is in bytes. {@code buffer.memory} cannot be it, as that must hold the largest record, and counts no overhead. */
    BatchingProducer(Map<String, Object> settings, long mostInFlight) {
        super(settings, new ByteArraySerializer(), new ByteArraySerializer());
        this.mostInFlight = mostInFlight;
        transactional = settings.get(ProducerConfig.TRANSACTIONAL_ID_CONFIG) != null;
    }

    /** Streams hears of a batch's last record, and of every one that fails. */
    @Override
    public Future<RecordMetadata> send(ProducerRecord<byte[], byte[]> record, Callback callback) {
        OutputBatch batch = OutputBatch.in(record.headers());
        if (batch == null) {
            return sendBounded(record, callback, 2 * RECORD_OVERHEAD);
        }
        Callback onFailure = (metadata, failure) -> {
            if (failure != null) {
                callback.onCompletion(metadata, failure);
            }
        };
        List<ProducerRecord<byte[], byte[]>> records = batch.records();
        for (int index = 0; index < records.size() - 1; index++) {
            var unused = sendBounded(records.get(index), onFailure, RECORD_OVERHEAD);
        }
        Future<RecordMetadata> last = sendBounded(records.get(records.size() - 1), callback, RECORD_OVERHEAD);
        afterCommit.add(batch.afterCommit());
        // Streams' callback holds the carrier until the records are stored, which would keep them all on the heap
        // twice.
        record.headers().remove(batch.key());
        return last;
    }

    private Future<RecordMetadata> sendBounded(ProducerRecord<byte[], byte[]> record, Callback callback, int overhead) {
        if (unflushed >= mostInFlight) {
            super.flush();
            unflushed = 0;
        }
        unflushed += overhead + OutputTopic.lengthOf(record.key()) + OutputTopic.lengthOf(record.value());
        for (Header header : record.headers().toArray()) {
            unflushed += header.key().length() + OutputTopic.lengthOf(header.value());
        }
        return super.send(record, callback);
    }

    /** With exactly-once turned off, nothing takes back what Streams has flushed for a commit. */
    @Override
    public void flush() {
        super.flush();
        unflushed = 0;
        if (!transactional) {
            committed();
        }
    }

    @Override
    public void commitTransaction() {
        super.commitTransaction();
        committed();
    }

    @Override
    public void abortTransaction() {
        afterCommit.clear();
        super.abortTransaction();
    }

    private void committed() {
        while (!afterCommit.isEmpty()) {
            afterCommit.remove().run();
        }
    }
}
