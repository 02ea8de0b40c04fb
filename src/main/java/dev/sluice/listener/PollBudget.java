package dev.sluice.listener;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerInterceptor;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Deserializer;
import org.jspecify.annotations.Nullable;

/**
 * Limits the bytes that one poll returns. Kafka limits only their number and their compressed size, so a megabyte of
 * large, well compressed records would fill the heap. Records past the budget are not kept, and are fetched again.
 * One for each consumer, used on its polling thread.
 */
final class PollBudget {
    private static final String SETTING = "sluice.poll.budget";
    private static final byte[] NOT_KEPT = new byte[0];

    /** Hears what became of a poll's records, before anybody else sees them. */
    interface Observer {
        void kept(TopicPartition partition, int records);

        void putBack(TopicPartition partition, long firstOffset);
    }

    private final long budget;
    private volatile @Nullable Observer observer;
    private long spent;
    private @Nullable Headers currentRecord;
    private boolean full;

    PollBudget(long budget) {
        this.budget = budget;
    }

    static PollBudget of(Map<String, ?> consumerSettings) {
        return (PollBudget) requireNonNull(consumerSettings.get(SETTING));
    }

    void installIn(Map<String, Object> consumerSettings) {
        consumerSettings.put(SETTING, this);
        consumerSettings.merge(
                ConsumerConfig.INTERCEPTOR_CLASSES_CONFIG,
                Trimmer.class.getName(),
                (theirs, ours) -> ours + "," + theirs);
    }

    void reportTo(Observer member) {
        observer = member;
    }

    /** A record's key and value come with the same headers object, and share one verdict. */
    @SuppressWarnings("ReferenceEquality")
    private byte[] admit(Headers headers, byte[] data) {
        if (headers != currentRecord) {
            currentRecord = headers;
            full = spent >= budget;
            for (Header header : headers.toArray()) {
                if (full) {
                    // A header holds on to the buffer of its whole record.
                    headers.remove(header.key());
                } else {
                    spent += Batches.sizeOf(header);
                }
            }
        }
        spent += data.length;
        return full ? NOT_KEPT : data;
    }

    private ConsumerRecords<byte[], byte[]> trim(ConsumerRecords<byte[], byte[]> polled) {
        spent = 0;
        Map<TopicPartition, List<ConsumerRecord<byte[], byte[]>>> kept = new LinkedHashMap<>();
        for (TopicPartition partition : polled.partitions()) {
            List<ConsumerRecord<byte[], byte[]>> records = polled.records(partition);
            int firstNotKept =
                    full ? Iterables.indexOf(records, r -> r.key() == NOT_KEPT || r.value() == NOT_KEPT) : -1;
            if (firstNotKept >= 0) {
                requireNonNull(observer)
                        .putBack(partition, records.get(firstNotKept).offset());
                records = records.subList(0, firstNotKept);
            }
            if (!records.isEmpty()) {
                requireNonNull(observer).kept(partition, records.size());
                kept.put(partition, records);
            }
        }
        return full ? new ConsumerRecords<>(kept, Map.of()) : polled;
    }

    /** Kafka makes this and the {@link Trimmer} by name. */
    @RegisterForReflection
    public static final class Reader implements Deserializer<byte[]> {
        private @Nullable PollBudget budget;

        @Override
        public void configure(Map<String, ?> settings, boolean isKey) {
            budget = of(settings);
        }

        @Override
        public byte[] deserialize(String topic, byte[] data) {
            return data;
        }

        @Override
        public byte[] deserialize(String topic, Headers headers, byte[] data) {
            return requireNonNull(budget).admit(headers, data);
        }
    }

    @RegisterForReflection
    public static final class Trimmer implements ConsumerInterceptor<byte[], byte[]> {
        private @Nullable PollBudget budget;

        @Override
        public void configure(Map<String, ?> settings) {
            budget = of(settings);
        }

        @Override
        public ConsumerRecords<byte[], byte[]> onConsume(ConsumerRecords<byte[], byte[]> polled) {
            return requireNonNull(budget).trim(polled);
        }

        @Override
        public void onCommit(Map<TopicPartition, OffsetAndMetadata> offsets) {}

        @Override
        public void close() {}
    }
}
