package dev.sluice.pipelines.topology;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Lists;
import dev.sluice.cluster.ProducerParts;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.ServiceTest;
import io.quarkus.test.junit.QuarkusTest;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@QuarkusTest
class AppenderTest extends ServiceTest {
    /** The small buffer fills, so that records also take the way that waits for room. */
    @ParameterizedTest
    @CsvSource({"1, 33554432", "2, 8192"})
    void storesWhatThePlainProducerDoes(long seed, int bufferBytes) {
        List<String> appended = List.of(kafka.newTopic(1), kafka.newTopic(5));
        List<String> sent = List.of(kafka.newTopic(1), kafka.newTopic(5));

        try (KafkaProducer<byte[], byte[]> producer = transactional(bufferBytes)) {
            for (int transaction = 0; transaction < 4; transaction++) {
                producer.beginTransaction();
                records(seed + transaction, appended).forEach(new Appender(producer, ProducerParts.of(producer))::send);
                if (transaction == 1) {
                    producer.abortTransaction();
                } else {
                    producer.commitTransaction();
                    kafka.write(records(seed + transaction, sent));
                }
            }
        }

        await().untilAsserted(() ->
                assertThat(Lists.transform(appended, this::contents)).isEqualTo(Lists.transform(sent, this::contents)));
    }

    @Test
    void aRecordThatTheBrokerRefusesFailsTheCommit() {
        String topic =
                kafka.newTopic(Kafka.uniqueName("strict"), 1, Map.of("message.timestamp.before.max.ms", "60000"));

        try (KafkaProducer<byte[], byte[]> producer = transactional(1 << 20)) {
            producer.beginTransaction();
            Appender appender = new Appender(producer, ProducerParts.of(producer));
            for (int index = 0; index < 100; index++) {
                appender.send(
                        new ProducerRecord<>(topic, 0, index < 99 ? System.currentTimeMillis() : 1, null, new byte[1]));
            }

            assertThatThrownBy(producer::commitTransaction).isInstanceOf(KafkaException.class);
        }
        assertThat(kafka.read(topic)).isEmpty();
    }

    @Test
    void stepsAsideForPlugIns() {
        assertThat(Appender.suits(Map.of("batch.size", 1))).isTrue();
        assertThat(Appender.suits(Map.of("interceptor.classes", "Mine"))).isFalse();
        assertThat(Appender.suits(Map.of("partitioner.class", "Mine"))).isFalse();
    }

    private KafkaProducer<byte[], byte[]> transactional(int bufferBytes) {
        KafkaProducer<byte[], byte[]> producer = kafka.newProducer(Map.of(
                "transactional.id", Kafka.uniqueName("appender"), "batch.size", 1_024, "buffer.memory", bufferBytes));
        producer.initTransactions();
        return producer;
    }

    private static List<ProducerRecord<byte[], byte[]>> records(long seed, List<String> topics) {
        Random random = new Random(seed);
        return IntStream.range(0, 1_000)
                .mapToObj(index -> {
                    int topic = random.nextInt(2);
                    boolean keyed = random.nextBoolean();
                    return new ProducerRecord<>(
                            topics.get(topic),
                            keyed ? null : random.nextInt(1 + 4 * topic),
                            (long) random.nextInt(1_000_000),
                            keyed ? Kafka.bytes("k".repeat(random.nextInt(20))) : null,
                            random.nextInt(10) == 0 ? null : Kafka.bytes(index + "v".repeat(random.nextInt(100))),
                            Collections.<Header>nCopies(
                                    random.nextInt(3), new RecordHeader("h", Kafka.bytes("" + index))));
                })
                .toList();
    }

    private Map<Integer, List<String>> contents(String topic) {
        return kafka.read(topic).stream()
                .collect(Collectors.groupingBy(
                        ConsumerRecord::partition,
                        Collectors.mapping(
                                record -> record.timestamp() + " " + Kafka.text(record.key()) + " "
                                        + Kafka.text(record.value()) + " " + record.headers(),
                                Collectors.toList())));
    }
}
