package dev.sluice.legacy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.problem.Problem;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.config.AbstractConfig;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class TranslatorTest {
    /** Every property that the producers of 0.8.2 read. */
    private static final String PRODUCER_FILE = """
            metadata.broker.list=a:9092,b:9092
            request.required.acks=1
            request.timeout.ms=10000
            producer.type=async
            serializer.class=kafka.serializer.StringEncoder
            key.serializer.class=kafka.serializer.DefaultEncoder
            serializer.encoding=UTF8
            partitioner.class=kafka.producer.DefaultPartitioner
            compression.codec=2
            compressed.topics=a,b
            message.send.max.retries=3
            retry.backoff.ms=100
            topic.metadata.refresh.interval.ms=600000
            queue.buffering.max.ms=5000
            queue.buffering.max.messages=10000
            queue.enqueue.timeout.ms=-1
            batch.num.messages=200
            send.buffer.bytes=102400
            client.id=old
            metadata.fetch.timeout.ms=60000
            timeout.ms=30000
            block.on.buffer.full=true
            kafka.metrics.reporters=kafka.metrics.KafkaCSVMetricsReporter
            kafka.metrics.polling.interval.secs=10
            kafka.csv.metrics.dir=metrics
            kafka.csv.metrics.reporter.enabled=true
            """;

    /** Every property that the consumers of 0.8.2 read. */
    private static final String CONSUMER_FILE = """
            group.id=g
            zookeeper.connect=zk:2181/kafka
            zookeeper.session.timeout.ms=400
            zookeeper.connection.timeout.ms=6000
            zookeeper.sync.time.ms=200
            consumer.id=c
            socket.timeout.ms=30000
            socket.receive.buffer.bytes=65536
            fetch.message.max.bytes=1048576
            num.consumer.fetchers=1
            auto.commit.enable=true
            auto.commit.interval.ms=60000
            queued.max.message.chunks=2
            rebalance.max.retries=4
            fetch.min.bytes=1
            fetch.wait.max.ms=100
            rebalance.backoff.ms=2000
            refresh.leader.backoff.ms=200
            offsets.channel.backoff.ms=1000
            offsets.channel.socket.timeout.ms=10000
            offsets.commit.max.retries=5
            offsets.storage=zookeeper
            dual.commit.enabled=false
            auto.offset.reset=largest
            consumer.timeout.ms=-1
            client.id=old
            exclude.internal.topics=true
            partition.assignment.strategy=range
            serializer.encoding=UTF8
            metadata.fetch.timeout.ms=60000
            total.memory.bytes=33554432
            fetch.buffer.bytes=1048576
            """;

    @ParameterizedTest
    @EnumSource
    void everyOldPropertyIsKeptOrExplained(Client client) {
        Translation translation = translate(client, fileOf(client));
        for (String key : PropertiesFile.parse(fileOf(client)).settings().keySet()) {
            if (!translation.properties().containsKey(key)) {
                assertThat(notes(translation, key))
                        .as(key)
                        .isNotBlank()
                        .doesNotContain("has this key", "It is a setting of", "Invalid value");
            }
        }
        assertAccepted(client, translation);
    }

    @ParameterizedTest
    @EnumSource
    void todaysClientAcceptsTheTranslationOfAnyMixOfKeysAndValues(Client client) {
        Random random = new Random(8);
        List<String> lines = (PRODUCER_FILE + CONSUMER_FILE).lines().toList();
        List<String> values = List.of("", "-1", "0", "7", "99999999999", "TRUE", "smallest", "com.acme.Missing");
        for (int round = 0; round < 300; round++) {
            StringBuilder file = new StringBuilder();
            for (int line = random.nextInt(12); line >= 0; line--) {
                String chosen = lines.get(random.nextInt(lines.size()));
                String value = values.get(random.nextInt(values.size()));
                file.append(random.nextBoolean() ? chosen : chosen.replaceFirst("=.*", "=" + value))
                        .append('\n');
            }
            assertAccepted(client, translate(client, file.toString()));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            PRODUCER | request.required.acks=-1    | acks             | all
            PRODUCER | request.required.acks=2     | acks             | all
            PRODUCER | request.required.acks=0     | acks             | 0
            PRODUCER | compression.codec=0         | compression.type | none
            PRODUCER | compression.codec=3         | compression.type | lz4
            PRODUCER | compression.codec=GZIP      | compression.type | gzip
            PRODUCER | queue.buffering.max.ms=50   | linger.ms        | 50
            PRODUCER | queue.enqueue.timeout.ms=-1 | max.block.ms     | 9223372036854775807
            PRODUCER | serializer.class=kafka.serializer.StringEncoder | key.serializer | org.apache.kafka.common.serialization.StringSerializer
            PRODUCER | serializer.class=com.acme.UserEncoder | value.serializer | org.apache.kafka.common.serialization.ByteArraySerializer
            CONSUMER | auto.offset.reset=smallest  | auto.offset.reset | earliest
            CONSUMER | group.id="g"                | group.id          | g
            CONSUMER | auto.offset.reset=largest   | auto.offset.reset | latest
            CONSUMER | partition.assignment.strategy=roundrobin | partition.assignment.strategy | org.apache.kafka.clients.consumer.RoundRobinAssignor
            """)
    void convertsValues(Client client, String line, String key, String value) {
        assertThat(translate(client, line).properties()).containsEntry(key, value);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            CONSUMER | conusmer.id=a           | conusmer.id         | Did you mean consumer.id?
            CONSUMER | derializer.class=a      | derializer.class    | Today it is value.deserializer
            PRODUCER | derializer.class=a      | derializer.class    | Did you mean serializer.class?
            PRODUCER | group.id=a              | group.id            | setting of the consumer
            PRODUCER | schema.registry.url=a   | schema.registry.url | a class of your own
            PRODUCER | compression.codec=9     | compression.codec   | must be one of
            PRODUCER | client.id=a             | partitioner.class   | default partitioner changed
            PRODUCER | partitioner.class=a.B   | partitioner.class   | must now implement
            CONSUMER | zookeeper.connect=zk:1  | bootstrap.servers   | Add it
            CONSUMER | zookeeper.other=1       | zookeeper.other     | ZooKeeper
            CONSUMER | auto.commit.enable=true | enable.auto.commit  | group.id
            """)
    void explainsWhatItLeavesOut(Client client, String line, String key, String words) {
        Translation translation = translate(client, line);
        assertThat(translation.properties()).doesNotContainKey(key);
        assertThat(notes(translation, key)).contains(words);
    }

    @Test
    void aSynchronousProducerGetsNoLinger() {
        assertThat(translate(Client.PRODUCER, "queue.buffering.max.ms=5000\nproducer.type=sync")
                        .properties())
                .doesNotContainKey("linger.ms");
    }

    @Test
    void todaysKeyWinsOverTheOldOne() {
        assertThat(translate(Client.PRODUCER, "request.required.acks=0\nacks=all")
                        .properties())
                .containsEntry("acks", "all");
    }

    @Test
    void theLastOfTwoValuesCounts() {
        Translation translation = translate(Client.PRODUCER, "client.id=a\nclient.id=b");
        assertThat(translation.properties()).containsEntry("client.id", "b");
        assertThat(notes(translation, "client.id")).contains("more than once");
    }

    @Test
    void settingsThatConflictAreRefused() {
        assertThatThrownBy(() -> translate(Client.PRODUCER, "request.required.acks=1\nenable.idempotence=true"))
                .isInstanceOf(Problem.class)
                .hasMessageContaining("idempotent");
    }

    @Test
    void loadsNoClassThatTheFileNames() {
        String file = "value.serializer=a.Missing\nconfig.providers=p\nconfig.providers.p.class=a.Missing";
        assertThat(translate(Client.PRODUCER, file).properties()).containsEntry("value.serializer", "a.Missing");
    }

    @Test
    void aFileAsEditorsSaveItGivesTheSameResult() {
        String saved = "\uFEFF"
                + CONSUMER_FILE
                        .replace("=", " : ")
                        .replace("\n", " \r\n\r\n# note\r\n")
                        .replace("group", "GROUP");
        assertThat(translate(Client.CONSUMER, saved)).isEqualTo(translate(Client.CONSUMER, CONSUMER_FILE));
    }

    private static String fileOf(Client client) {
        return client == Client.PRODUCER ? PRODUCER_FILE : CONSUMER_FILE;
    }

    private static Translation translate(Client client, String file) {
        return Translator.translate(client, PropertiesFile.parse(file));
    }

    private static String notes(Translation translation, String key) {
        return translation.notes().stream()
                .filter(note -> note.key().equals(key))
                .map(Translation.Note::message)
                .collect(Collectors.joining(" "));
    }

    private static void assertAccepted(Client client, Translation translation) {
        Map<String, Object> properties = new HashMap<>(translation.properties());
        // A file without brokers gets a note that says so.
        properties.putIfAbsent("bootstrap.servers", "localhost:9092");
        AbstractConfig config =
                client == Client.PRODUCER ? new ProducerConfig(properties) : new ConsumerConfig(properties);
        properties.keySet().removeIf(key -> key.endsWith("serializer.encoding"));
        assertThat(config.values().keySet()).containsAll(properties.keySet());
    }
}
