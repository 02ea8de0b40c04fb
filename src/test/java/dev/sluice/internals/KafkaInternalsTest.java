package dev.sluice.internals;

import static dev.sluice.testing.Kafka.bytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import com.google.common.util.concurrent.Futures;
import dev.sluice.broker.LocalBroker;
import dev.sluice.cluster.BoundedConsumer;
import dev.sluice.testing.Brokers;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.LogLines;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.CreateTopicsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.MockProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RecordDeserializationException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.LongDeserializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Holds each assumption about Kafka's internals against the real client and broker. */
class KafkaInternalsTest {
    private static final Duration TIMEOUT = Duration.ofSeconds(60);

    private static LocalBroker broker;
    private static Kafka kafka;

    @BeforeAll
    static void start() {
        broker = LocalBroker.start(Brokers.clean().with(Map.of("auto.create.topics.enable", "true")));
        kafka = new Kafka(broker.address());
    }

    @AfterAll
    static void stop() {
        kafka.close();
        broker.kill();
    }

    /** When the topic that is not forgotten stays deleted too, {@link ProducerTopics} can go. */
    @Test
    void aProducerBringsADeletedTopicBackUnlessItForgetsIt() {
        String forgotten = kafka.newTopic(1);
        String remembered = kafka.newTopic(1);
        try (KafkaProducer<byte[], byte[]> producer = kafka.newProducer(Map.of("metadata.max.age.ms", 100))) {
            Futures.getUnchecked(producer.send(new ProducerRecord<>(forgotten, bytes("a"))));
            Futures.getUnchecked(producer.send(new ProducerRecord<>(remembered, bytes("a"))));

            ProducerTopics.forget(producer, forgotten);
            Futures.getUnchecked(kafka.admin().deleteTopics(List.of(forgotten)).all());
            Futures.getUnchecked(kafka.admin().deleteTopics(List.of(remembered)).all());

            await().atMost(TIMEOUT)
                    .ignoreExceptions()
                    .until(() -> kafka.endOffsets(remembered).containsValue(0L));
            assertThat(kafka.companion().topics().list()).doesNotContain(forgotten);
        }
    }

    @Test
    void aProducerWithoutThePrivateFieldCostsOneWarning() {
        try (LogLines log = new LogLines(ProducerTopics.class.getName());
                MockProducer<byte[], byte[]> other = new MockProducer<>()) {
            ProducerTopics.forget(other, "a");
            ProducerTopics.forget(other, "b");

            assertThat(log.lines()).singleElement().asString().contains("auto.create.topics.enable");
        }
    }

    @Test
    void keysGoWhereTheProducerPutsThem() {
        String topic = kafka.newTopic(7);
        kafka.write(IntStream.range(0, 200)
                .mapToObj(n -> new ProducerRecord<>(topic, bytes("k".repeat(n % 9) + n), bytes("")))
                .toList());

        assertThat(kafka.read(topic))
                .hasSize(200)
                .allSatisfy(record -> assertThat(DefaultPartitioning.partitionOf(record.key(), 7))
                        .isEqualTo(record.partition()));
    }

    @Test
    void aNameIsValidWhereTheBrokerTakesIt() {
        for (String name : List.of("a.B_c-9", "...", "x".repeat(249), "x".repeat(250), "", ".", "..", "a b", "é")) {
            Throwable refusal = catchThrowable(() -> kafka.admin()
                    .createTopics(
                            List.of(new NewTopic(name, 1, (short) 1)), new CreateTopicsOptions().validateOnly(true))
                    .all()
                    .get());

            assertThat(TopicNames.isValid(name)).as(name).isEqualTo(refusal == null);
        }
    }

    @Test
    void theProducerTakesARecordOfExactlyItsLimit() {
        String topic = kafka.newTopic(1);
        Header[] headers = {RecordHeaderFactory.header("né", new byte[200]), RecordHeaderFactory.header("none", null)};
        int limit = (int) RecordSizes.of(bytes("key"), 1_000, headers);
        try (KafkaProducer<byte[], byte[]> producer = kafka.newProducer(Map.of("max.request.size", limit))) {
            Futures.getUnchecked(
                    producer.send(new ProducerRecord<>(topic, 0, bytes("key"), new byte[1_000], List.of(headers))));

            assertThatThrownBy(() -> producer.send(
                                    new ProducerRecord<>(topic, 0, bytes("key"), new byte[1_001], List.of(headers)))
                            .get())
                    .hasCauseInstanceOf(RecordTooLargeException.class);
        }
    }

    @Test
    void headersEqualKafkasOwnAndACopyCanBeChanged() {
        String topic = kafka.newTopic(1);
        ProducerRecord<byte[], byte[]> sent = new ProducerRecord<>(topic, bytes("a"));
        sent.headers().add("h", bytes("v"));
        kafka.write(List.of(sent));

        Headers copy = RecordHeaderFactory.headers(sent.headers().toArray()).add("more", null);

        Header stored = kafka.read(topic).get(0).headers().lastHeader("h");
        assertThat(RecordHeaderFactory.header("h", bytes("v"))).isEqualTo(stored);
        assertThat(copy).containsExactly(stored, RecordHeaderFactory.header("more", null));
    }

    @Test
    void onlyAnotherDeserializersRefusalIsLogged() {
        TopicPartition partition = new TopicPartition(kafka.newTopic(1), 0);
        kafka.writeValues(partition.topic(), Collections.nCopies(3, "no number"));
        DeserializerErrorLog.hideFor(BoundedConsumer.class);
        try (LogLines log = new LogLines("org.apache.kafka");
                BoundedConsumer bounded = new BoundedConsumer(consumer("bounded"), 10, 1);
                KafkaConsumer<Long, Long> other =
                        new KafkaConsumer<>(consumer("other"), new LongDeserializer(), new LongDeserializer())) {
            bounded.assign(List.of(partition));
            List<ConsumerRecord<byte[], byte[]>> read = new ArrayList<>();
            while (read.size() < 3) {
                bounded.poll(TIMEOUT).forEach(read::add);
            }
            other.assign(List.of(partition));
            assertThatThrownBy(() -> other.poll(TIMEOUT)).isInstanceOf(RecordDeserializationException.class);

            assertThat(log.lines()).singleElement().asString().contains("clientId=other");
        }
    }

    private static Map<String, Object> consumer(String clientId) {
        return Map.of("bootstrap.servers", broker.address(), "client.id", clientId, "auto.offset.reset", "earliest");
    }
}
