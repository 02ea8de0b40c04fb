package dev.sluice.produce.send;

import dev.sluice.cluster.TopicRules;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.jspecify.annotations.Nullable;

/**
 * Records of one request that travel together, and the answer to each. The request's thread fills it, and other threads
 * answer it; its answers may be read once {@link #answered} is done.
 */
public final class Batch {
    private final String topic;
    private final TopicRules rules;
    private final long firstIndex;
    private final Sender sender;
    private final List<OutgoingRecord> records = new ArrayList<>();
    private final CompletableFuture<Batch> answered = new CompletableFuture<>();
    private int answers;
    private int failures;
    private long storedBytes;
    private long cost;
    private long sentAtNanos;

    /** The request that a batch belongs to. Any thread may call it. */
    public interface Sender {
        /** Comes once for each record. */
        void answered(
                long index,
                ProducerRecord<byte[], byte[]> record,
                RecordMetadata metadata,
                @Nullable Exception failure);

        /** False once the caller has a 202, and so can no longer hear of a failure. */
        boolean callerWaits();

        /** The reason why a record is not to be sent after all, if there is one. */
        @Nullable
        Exception withdrawal(long index);
    }

    /** The first index is the place of its first record in the request. */
    public Batch(String topic, TopicRules rules, long firstIndex, Sender sender) {
        this.topic = topic;
        this.rules = rules;
        this.firstIndex = firstIndex;
        this.sender = sender;
    }

    /** Takes a record whose partition is set. */
    public void add(ProducerRecord<byte[], byte[]> record) {
        OutgoingRecord outgoing = new OutgoingRecord(this, record, firstIndex + records.size());
        records.add(outgoing);
        cost += outgoing.cost();
    }

    public long firstIndex() {
        return firstIndex;
    }

    public List<OutgoingRecord> records() {
        return records;
    }

    public long storedBytes() {
        return storedBytes;
    }

    public int failedRecords() {
        return failures;
    }

    /** The heap that its records take until they are answered. */
    public long cost() {
        return cost;
    }

    /** Never fails: a failure is an answer too. */
    public CompletableFuture<Batch> answered() {
        return answered;
    }

    String topic() {
        return topic;
    }

    TopicRules rules() {
        return rules;
    }

    Sender sender() {
        return sender;
    }

    void markSent(long nanos) {
        sentAtNanos = nanos;
    }

    long ageNanos(long now) {
        return now - sentAtNanos;
    }

    /** Answers every record without sending it. */
    void refuse(Exception reason) {
        records.forEach(record -> record.fail(reason));
    }

    /** A record's first answer counts: the producer's may come after the wait for it was given up. */
    void answer(OutgoingRecord record, RecordMetadata metadata, @Nullable Exception failure) {
        boolean complete;
        synchronized (this) {
            if (!record.settle(metadata.offset(), failure)) {
                return;
            }
            if (failure == null) {
                storedBytes += record.bytes();
            } else {
                failures++;
            }
            sender.answered(record.index(), record.content(), metadata, failure);
            complete = ++answers == records.size();
        }
        if (complete) {
            answered.complete(this);
        }
    }
}
