package dev.sluice.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Stopwatch;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.StringSerializer;
import org.jspecify.annotations.Nullable;

/** Reads the committed records of one of Sluice's own topics in order. Calls block, and throw Kafka's exceptions. */
public final class TopicLog implements AutoCloseable {
    private static final Duration TIMEOUT = ClientSettings.CALL_TIMEOUT;

    private final String topic;
    private final KafkaConsumer<byte[], byte[]> consumer;

    /** Takes records of text. The value of a tombstone is null. */
    public interface Reader {
        void accept(String key, @Nullable String value);
    }

    public TopicLog(String topic, ClientSettings clients) {
        this.topic = topic;
        Map<String, Object> settings = clients.consumer("log");
        settings.put(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 0);
        settings.put(ConsumerConfig.REQUEST_TIMEOUT_MS_CONFIG, (int) TIMEOUT.toMillis());
        consumer = new KafkaConsumer<>(settings);
    }

    /** For records of text, which the brokers confirm only when they are safe. The caller closes it. */
    public static Producer<String, String> newWriter(ClientSettings clients) {
        Map<String, Object> settings = clients.common("log");
        settings.keySet()
                .removeAll(List.of(ProducerConfig.PARTITIONER_CLASS_CONFIG, ProducerConfig.INTERCEPTOR_CLASSES_CONFIG));
        settings.put(ProducerConfig.ACKS_CONFIG, "all");
        settings.put(ProducerConfig.LINGER_MS_CONFIG, 0);
        settings.put(ProducerConfig.COMPRESSION_TYPE_CONFIG, "gzip");
        settings.put(ProducerConfig.MAX_REQUEST_SIZE_CONFIG, 4 << 20);
        settings.put(ProducerConfig.MAX_BLOCK_MS_CONFIG, TIMEOUT.toMillis());
        settings.put(ProducerConfig.REQUEST_TIMEOUT_MS_CONFIG, (int) TIMEOUT.toMillis());
        settings.put(ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG, (int) ClusterWatch.FAILOVER_TIME.toMillis());
        return new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer());
    }

    /** Goes on from the last call, up to the end as it is now. */
    public void readOn(Reader reader) {
        anyMatch(record -> {
            reader.accept(
                    record.key() == null ? "" : new String(record.key(), UTF_8),
                    record.value() == null ? null : new String(record.value(), UTF_8));
            return false;
        });
    }

    /** As {@link #readOn}, but only until a record passes the test. */
    public boolean anyMatch(Predicate<ConsumerRecord<byte[], byte[]>> test) {
        if (consumer.assignment().isEmpty()) {
            consumer.assign(partitions());
        }
        Map<TopicPartition, Long> ends = consumer.endOffsets(consumer.assignment());
        Stopwatch silence = Stopwatch.createStarted();
        while (ends.entrySet().stream()
                .anyMatch(end -> end.getValue() > 0 && consumer.position(end.getKey()) < end.getValue())) {
            for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofMillis(20))) {
                silence.reset().start();
                if (test.test(record)) {
                    return true;
                }
            }
            if (silence.elapsed().compareTo(ClusterWatch.FAILOVER_TIME) > 0) {
                throw new TimeoutException();
            }
        }
        return false;
    }

    /** A broker may not have heard of a new topic yet, which must not make it look empty. */
    private List<TopicPartition> partitions() {
        List<TopicPartition> partitions = consumer.partitionsFor(topic).stream()
                .map(partition -> new TopicPartition(topic, partition.partition()))
                .toList();
        if (partitions.isEmpty()) {
            throw new TimeoutException("The brokers do not know topic " + topic);
        }
        return partitions;
    }

    @Override
    public void close() {
        consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
}
