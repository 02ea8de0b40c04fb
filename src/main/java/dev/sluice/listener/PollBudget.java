package dev.sluice.listener;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerInterceptor;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.ClusterResource;
import org.apache.kafka.common.ClusterResourceListener;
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

    private final long budget;
    private volatile @Nullable Member member;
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
    }

    void belongTo(Member owner) {
        member = owner;
    }

    Member member() {
        return requireNonNull(member);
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
        spent += full ? 0 : data.length;
        return full ? NOT_KEPT : data;
    }

    /** The last record that is kept may be of any size, and none should pile up behind a large one. */
    private ConsumerRecords<byte[], byte[]> check(ConsumerRecords<byte[], byte[]> polled) {
        if (spent > 2 * budget) {
            member().pause();
        }
        spent = 0;
        return member().guard().check(full ? trim(polled) : polled);
    }

    private ConsumerRecords<byte[], byte[]> trim(ConsumerRecords<byte[], byte[]> polled) {
        Map<TopicPartition, List<ConsumerRecord<byte[], byte[]>>> kept = new HashMap<>();
        Map<TopicPartition, OffsetAndMetadata> next = new HashMap<>(polled.nextOffsets());
        for (TopicPartition partition : polled.partitions()) {
            List<ConsumerRecord<byte[], byte[]>> records = polled.records(partition);
            int firstNotKept =
                    Iterables.indexOf(records, record -> record.key() == NOT_KEPT || record.value() == NOT_KEPT);
            if (firstNotKept >= 0) {
                ConsumerRecord<byte[], byte[]> first = records.get(firstNotKept);
                OffsetAndMetadata place = new OffsetAndMetadata(first.offset(), first.leaderEpoch(), "");
                member().putBack(partition, place);
                next.put(partition, place);
                records = records.subList(0, firstNotKept);
            }
            if (!records.isEmpty()) {
                kept.put(partition, records);
            }
        }
        return new ConsumerRecords<>(kept, next);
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

    /** The first of the consumer's interceptors. It also has the member's guard look at each poll. */
    @RegisterForReflection
    public static final class Trimmer implements ConsumerInterceptor<byte[], byte[]>, ClusterResourceListener {
        private @Nullable PollBudget budget;

        @Override
        public void configure(Map<String, ?> settings) {
            budget = of(settings);
        }

        @Override
        public ConsumerRecords<byte[], byte[]> onConsume(ConsumerRecords<byte[], byte[]> polled) {
            return requireNonNull(budget).check(polled);
        }

        @Override
        public void onUpdate(ClusterResource cluster) {
            requireNonNull(budget).member().metadataUpdated(cluster);
        }

        @Override
        public void onCommit(Map<TopicPartition, OffsetAndMetadata> offsets) {}

        @Override
        public void close() {}
    }
}
