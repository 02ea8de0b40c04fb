package dev.sluice.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Maps;
import com.google.common.util.concurrent.Futures;
import io.smallrye.reactive.messaging.kafka.companion.KafkaCompanion;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** The independent Kafka client with which tests prepare topics and check results. */
public final class Kafka implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private final KafkaCompanion companion;
    private KafkaProducer<byte[], byte[]> producer;

    public Kafka(String address) {
        companion = new KafkaCompanion(address, PATIENCE);
    }

    public static String uniqueName(String stem) {
        return stem + "-" + UUID.randomUUID().toString().substring(0, 8);
    }

    public static byte[] bytes(String text) {
        return text == null ? null : text.getBytes(UTF_8);
    }

    public static String text(byte[] bytes) {
        return bytes == null ? null : new String(bytes, UTF_8);
    }

    public KafkaCompanion companion() {
        return companion;
    }

    public String address() {
        return companion.getBootstrapServers();
    }

    public Admin admin() {
        return companion.getOrCreateAdminClient();
    }

    /** Creates a topic with a name of its own. */
    public String newTopic(int partitions) {
        return newTopic(uniqueName("t"), partitions, Map.of());
    }

    public String newTopic(String name, int partitions, Map<String, String> configs) {
        return newTopic(new NewTopic(name, Optional.of(partitions), Optional.empty()).configs(configs));
    }

    /** For {@link ThreeBrokers}. */
    public String newReplicatedTopic(String name, int partitions) {
        return newTopic(new NewTopic(name, partitions, (short) 3).configs(Map.of("min.insync.replicas", "2")));
    }

    /** Deletes the topic and creates it again at once, with as many partitions and copies. */
    public void recreate(String name) {
        List<TopicPartitionInfo> partitions = Futures.getUnchecked(
                        admin().describeTopics(List.of(name)).allTopicNames())
                .get(name)
                .partitions();
        Futures.getUnchecked(admin().deleteTopics(List.of(name)).all());
        newTopic(new NewTopic(
                name, partitions.size(), (short) partitions.get(0).replicas().size()));
        closeProducer();
    }

    /** Deletes the records before an offset, as retention does. */
    public void trim(String topic, int partition, long before) {
        Futures.getUnchecked(admin().deleteRecords(
                        Map.of(new TopicPartition(topic, partition), RecordsToDelete.beforeOffset(before)))
                .all());
    }

    private String newTopic(NewTopic topic) {
        String name = topic.name();
        int partitions = topic.numPartitions();
        Futures.getUnchecked(admin().createTopics(List.of(topic)).all());
        await().pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(5))
                .atMost(PATIENCE)
                .ignoreExceptions()
                .until(() -> endOffsets(name).size() == partitions);
        return name;
    }

    public KafkaProducer<byte[], byte[]> newProducer(Map<String, Object> settings) {
        Map<String, Object> all = new HashMap<>(companion.getCommonClientConfig());
        all.put("bootstrap.servers", address());
        all.putAll(settings);
        return new KafkaProducer<>(all, new ByteArraySerializer(), new ByteArraySerializer());
    }

    /** A consumer of committed records, from the earliest. */
    public KafkaConsumer<byte[], byte[]> newConsumer(Map<String, Object> settings) {
        Map<String, Object> all = new HashMap<>(companion.getCommonClientConfig());
        all.putAll(Map.of("bootstrap.servers", address(), "isolation.level", "read_committed"));
        all.putAll(Map.of("auto.offset.reset", "earliest", "fetch.max.wait.ms", 10, "max.poll.records", 10_000));
        all.putAll(settings);
        return new KafkaConsumer<>(all, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    }

    public synchronized List<RecordMetadata> write(List<ProducerRecord<byte[], byte[]>> records) {
        if (producer == null) {
            producer = newProducer(Map.of("batch.size", 262_144));
        }
        List<Future<RecordMetadata>> sent = records.stream().map(producer::send).toList();
        producer.flush();
        return sent.stream().map(Futures::getUnchecked).toList();
    }

    /** Writes keyless text values. */
    public void writeValues(String topic, List<String> values) {
        write(values.stream()
                .map(value -> new ProducerRecord<byte[], byte[]>(topic, bytes(value)))
                .toList());
    }

    /** Everything that is committed in the topic now, in order for each partition. */
    public List<ConsumerRecord<byte[], byte[]>> read(String topic) {
        List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
        read(topic, records::add);
        return records;
    }

    public void read(String topic, java.util.function.Consumer<ConsumerRecord<byte[], byte[]>> reader) {
        Set<TopicPartition> partitions = endOffsets(topic).keySet();
        try (KafkaConsumer<byte[], byte[]> consumer = newConsumer(Map.of())) {
            consumer.assign(partitions);
            Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
            while (partitions.stream().anyMatch(partition -> consumer.position(partition) < ends.get(partition))) {
                consumer.poll(Duration.ofMillis(50)).forEach(reader);
            }
        }
    }

    public List<String> readValues(String topic) {
        return read(topic).stream().map(record -> text(record.value())).toList();
    }

    public Map<TopicPartition, Long> endOffsets(String topic) {
        Map<TopicPartition, OffsetSpec> latest = new HashMap<>();
        Futures.getUnchecked(admin().describeTopics(List.of(topic)).allTopicNames())
                .get(topic)
                .partitions()
                .forEach(
                        partition -> latest.put(new TopicPartition(topic, partition.partition()), OffsetSpec.latest()));
        return Maps.transformValues(
                Futures.getUnchecked(admin().listOffsets(latest).all()), end -> end.offset());
    }

    private synchronized void closeProducer() {
        if (producer != null) {
            producer.close(Duration.ZERO);
            producer = null;
        }
    }

    @Override
    public void close() {
        closeProducer();
        companion.close();
    }
}
