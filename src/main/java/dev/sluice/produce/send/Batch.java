package dev.sluice.produce.send;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/**
 * Records of one request that travel together, and the broker's answer to each. The request's thread fills it, the
 * sending thread sends it, and the producer's thread answers it; its answers may be read once {@link #answered} is done.
 */
public final class Batch {
    /** The heap that a record takes in flight beside its bytes: its objects here and in the producer. */
    private static final int RECORD_OVERHEAD = 300;

    private static final int HEADER_OVERHEAD = 100;

    private final String topic;
    private final long firstIndex;
    private final Listener listener;
    private final List<Entry> entries = new ArrayList<>();
    private final AtomicInteger unanswered = new AtomicInteger();
    private final CompletableFuture<Batch> answered = new CompletableFuture<>();
    private long bytes;
    private long overhead;
    private volatile @Nullable Exception latestFailure;

    /** Hears of each record as the broker answers, on a thread of the producer. */
    public interface Listener {
        void answered(
                long index,
                ProducerRecord<byte[], byte[]> record,
                RecordMetadata metadata,
                @Nullable Exception failure);
    }

    /** The first index is the place of its first record in the request. */
    public Batch(String topic, long firstIndex, Listener listener) {
        this.topic = topic;
        this.firstIndex = firstIndex;
        this.listener = listener;
    }

    /** The heap that so many bytes take on their way: once here, and once in the producer's buffer. */
    public static long costOf(long bytes) {
        return 2 * bytes;
    }

    /** Takes a record whose partition is set. */
    public void add(ProducerRecord<byte[], byte[]> record) {
        entries.add(new Entry(record, firstIndex + entries.size()));
        Header[] headers = record.headers().toArray();
        bytes += bytesOf(record, headers);
        overhead += RECORD_OVERHEAD + (long) HEADER_OVERHEAD * headers.length;
    }

    private static long bytesOf(ProducerRecord<byte[], byte[]> record, Header[] headers) {
        long bytes = (long) length(record.key()) + length(record.value());
        for (Header header : headers) {
            bytes += header.key().length() + length(header.value());
        }
        return bytes;
    }

    private static int length(byte @Nullable [] part) {
        return part == null ? 0 : part.length;
    }

    public String topic() {
        return topic;
    }

    public long firstIndex() {
        return firstIndex;
    }

    public List<Entry> entries() {
        return entries;
    }

    public long storedBytes() {
        return latestFailure == null
                ? bytes
                : bytes
                        - failed().mapToLong(entry -> bytesOf(
                                        entry.record, entry.record.headers().toArray()))
                                .sum();
    }

    public int failedRecords() {
        return latestFailure == null ? 0 : (int) failed().count();
    }

    private Stream<Entry> failed() {
        return entries.stream().filter(entry -> entry.failure != null);
    }

    public long cost() {
        return costOf(bytes) + overhead;
    }

    /** Never fails: a failure is an answer too. */
    public CompletableFuture<Batch> answered() {
        return answered;
    }

    public @Nullable Exception latestFailure() {
        return latestFailure;
    }

    /** A new batch of the records that failed. */
    public Batch failures() {
        Batch again = new Batch(topic, firstIndex, listener);
        failed().forEach(entry -> again.add(entry.record));
        return again;
    }

    /** Stops at the first failure, since the records behind it would fail as slowly, or overtake it. */
    void sendTo(Producer<byte[], byte[]> producer) {
        unanswered.set(entries.size());
        for (Entry entry : entries) {
            Exception failure = latestFailure;
            if (failure != null) {
                entry.fail(failure);
                continue;
            }
            try {
                var unused = producer.send(entry.record, entry);
            } catch (RuntimeException refused) {
                entry.fail(refused);
            }
        }
    }

    /** Answers every record without sending it. */
    void refuse(Exception reason) {
        unanswered.set(entries.size());
        entries.forEach(entry -> entry.fail(reason));
    }

    /** One record, and where it was stored or why not. */
    public final class Entry implements Callback {
        private final ProducerRecord<byte[], byte[]> record;
        private final long index;
        private long offset;
        private @Nullable Exception failure;

        private Entry(ProducerRecord<byte[], byte[]> record, long index) {
            this.record = record;
            this.index = index;
        }

        public long index() {
            return index;
        }

        public int partition() {
            return record.partition();
        }

        public long offset() {
            return offset;
        }

        public @Nullable Exception failure() {
            return failure;
        }

        private void fail(Exception reason) {
            onCompletion(new RecordMetadata(new TopicPartition(topic, partition()), -1, -1, -1, -1, -1), reason);
        }

        @Override
        public void onCompletion(RecordMetadata metadata, @Nullable Exception exception) {
            offset = metadata.offset();
            if (exception != null) {
                failure = exception;
                latestFailure = exception;
            }
            listener.answered(index, record, metadata, exception);
            if (unanswered.decrementAndGet() == 0) {
                answered.complete(Batch.this);
            }
        }
    }
}
