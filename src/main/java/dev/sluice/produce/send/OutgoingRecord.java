package dev.sluice.produce.send;

import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** One record of a {@link Batch}, and where it was stored or why not. */
public final class OutgoingRecord {
    /** The heap that a record's objects take beside its bytes. */
    private static final int RECORD_OVERHEAD = 250;

    private static final int HEADER_OVERHEAD = 100;
    /** The most that Kafka's format adds to a record, and to each of its headers. */
    private static final int RECORD_FRAMING = 32;

    private static final int HEADER_FRAMING = 10;

    private final ProducerRecord<byte[], byte[]> content;
    private final long index;
    private final int bytes;
    private final int headers;
    /** Dropped with the answer, since a producer may hold on to this record for long after. */
    private @Nullable Batch batch;

    private long offset;
    private @Nullable Exception failure;

    OutgoingRecord(Batch batch, ProducerRecord<byte[], byte[]> content, long index) {
        this.batch = batch;
        this.content = content;
        this.index = index;
        int sum = length(content.key()) + length(content.value());
        Header[] all = content.headers().toArray();
        for (Header header : all) {
            sum += header.key().length() + length(header.value());
        }
        this.bytes = sum;
        this.headers = all.length;
    }

    private static int length(byte @Nullable [] part) {
        return part == null ? 0 : part.length;
    }

    public long index() {
        return index;
    }

    public int partition() {
        return content.partition();
    }

    public long offset() {
        return offset;
    }

    public @Nullable Exception failure() {
        return failure;
    }

    ProducerRecord<byte[], byte[]> content() {
        return content;
    }

    int bytes() {
        return bytes;
    }

    /** The most that it takes of a producer's batch. */
    int framedBytes() {
        return bytes + RECORD_FRAMING + HEADER_FRAMING * headers;
    }

    /** A record that may outgrow a producer's batch gets a buffer of its own there. */
    long cost() {
        long copies = bytes > ProducerMemory.SMALLEST_BATCH ? 2 : 1;
        return copies * bytes + RECORD_OVERHEAD + (long) HEADER_OVERHEAD * headers;
    }

    /** Null once it is answered. */
    @Nullable
    Batch batch() {
        return batch;
    }

    void answer(RecordMetadata metadata, @Nullable Exception reason) {
        Batch unanswered = batch;
        if (unanswered != null) {
            unanswered.answer(this, metadata, reason);
        }
    }

    void fail(Exception reason) {
        if (batch != null) {
            answer(new RecordMetadata(new TopicPartition(content.topic(), partition()), -1, -1, -1, -1, -1), reason);
        }
    }

    /** Under its batch's lock. False if it has an answer already. */
    boolean settle(long storedAt, @Nullable Exception reason) {
        if (batch == null) {
            return false;
        }
        batch = null;
        offset = storedAt;
        failure = reason;
        return true;
    }
}
