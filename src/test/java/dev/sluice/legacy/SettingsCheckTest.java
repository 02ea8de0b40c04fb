package dev.sluice.legacy;

import static org.assertj.core.api.Assertions.assertThat;

import io.smallrye.config.EnvConfigSource;
import io.smallrye.config.PropertiesConfigSource;
import io.smallrye.config.SmallRyeConfigBuilder;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.eclipse.microprofile.config.spi.ConfigSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsCheckTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            kafka.metadata.broker.list                           | a:1      | Today it is bootstrap.servers
            kafka.zookeeper.connect                              | a:1      | Set bootstrap.servers
            kafka.topic.metadata.refresh.interval.ms             | 1        | metadata.max.age.ms
            kafka.auto.offset.reset                              | smallest | Today it is earliest
            kafka.partitioner.class           | kafka.producer.DefaultPartitioner | 0.8 class
            kafka-streams.producer.type                          | sync     | no equivalent
            kafka-streams.producer.compression.codec             | 1        | becomes gzip
            kafka-streams.main.consumer.fetch.wait.max.ms        | 1        | fetch.max.wait.ms
            mp.messaging.outgoing.records.request.required.acks  | -1       | Today it is acks
            mp.messaging.incoming.listener.auto.commit.enable     | true     | enable.auto.commit
            mp.messaging.connector.smallrye-kafka.serializer.class | a      | value.serializer
            kafka.security.protocl                               | SSL      | misspelling of security.protocol.
            kafka.bootstrap-servers                              | a:1      | misspelling of bootstrap.servers.
            kafka.conusmer.id                                    | a        | consumer.id, a Kafka 0.8 key
            kafka-streams.num.stream.thread                      | 2        | misspelling of num.stream.threads.
            mp.messaging.outgoing.records.ack                    | all      | misspelling of acks.
            mp.messaging.incoming.listener.poll-timeuot          | 1        | misspelling of poll-timeout.
            KAFKA_METADATA_BROKER_LIST                           | a:1      | Today it is bootstrap.servers
            KAFKA_STREAMS_CONSUMER_TIMEOUT_MS                    | 1        | poll()
            MP_MESSAGING_OUTGOING_RECORDS_BATCH_NUM_MESSAGES     | 1        | batch.size
            MP_MESSAGING_CONNECTOR_SMALLRYE_KAFKA_PRODUCER_TYPE  | sync     | no equivalent
            KAFKA_SASL_MECHANISMS                                | PLAIN    | misspelling of sasl.mechanism.
            """)
    void refuses(String name, String value, String words) {
        assertThat(inspect(name, value).faults())
                .singleElement()
                .asString()
                .startsWith(name + " ")
                .contains(words);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            kafka.bootstrap.servers                              | a:1
            kafka.acks                                           | -1
            kafka.partitioner.class                              | com.acme.Mine
            kafka.serializer.encoding                            | UTF-8
            kafka.tls-configuration-name                         | mine
            kafka.zookeeper.connect                              | ''
            kafka-streams.topic.min.insync.replicas              | 2
            kafka-streams.restore.consumer.max.poll.records      | 1
            mp.messaging.outgoing.records.waitForWriteCompletion | true
            mp.messaging.incoming.listener.auto.offset.reset     | latest
            MP_MESSAGING_INCOMING_LISTENER_POLL_TIMEOUT          | 1
            KAFKA_SASL_JAAS_CONFIG                               | secret
            KAFKA_STREAMS_NUM_STREAM_THREADS                     | 2
            KAFKA_PORT                                           | tcp://10.0.0.1:9092
            KAFKA_ZOOKEEPER_SERVICE_HOST                         | 10.0.0.1
            KAFKA_HEAP_OPTS                                      | -Xmx1g
            KAFKA_OPTS                                           | -Da=b
            """)
    void acceptsInSilence(String name, String value) {
        assertThat(inspect(name, value)).isEqualTo(new SettingsCheck.Findings(List.of(), List.of(), List.of()));
    }

    @Test
    void onlyWarnsOfAKeyThatResemblesNone() {
        assertThat(inspect("kafka.schema.registry.url", "a"))
                .isEqualTo(new SettingsCheck.Findings(List.of(), List.of("kafka.schema.registry.url"), List.of()));
    }

    @Test
    void warnsOfAConsumersAttributeOnTheRecordsChannel() {
        assertThat(inspect("mp.messaging.outgoing.records.failure-strategy", "ignore")
                        .unknown())
                .hasSize(1);
    }

    @Test
    void aDevelopersKafkaChannelGetsWarningsAndAnotherConnectorsNothing() {
        Map<String, String> settings = Map.of(
                "mp.messaging.incoming.\"a.b\".connector", "smallrye-kafka",
                "mp.messaging.incoming.\"a.b\".auto.commit.enable", "true",
                "mp.messaging.incoming.\"a.b\".apicurio.registry.url", "a",
                "mp.messaging.outgoing.queue.connector", "smallrye-amqp",
                "mp.messaging.outgoing.queue.client-id", "a");

        SettingsCheck.Findings findings = inspect(new PropertiesConfigSource(settings, "test", 250));

        assertThat(findings.faults()).isEmpty();
        assertThat(findings.unknown()).isEmpty();
        assertThat(findings.warnings()).singleElement().asString().contains("enable.auto.commit");
    }

    @Test
    void customKeysPass() {
        assertThat(inspect("kafka.client.ip", "a").faults()).hasSize(1);
        assertThat(inspect("kafka.client.ip", "a", "client.ip").faults()).isEmpty();
        assertThat(inspect("kafka.schema.registry.url", "a", "schema.*").unknown())
                .isEmpty();
    }

    @Test
    void everySingleSlipInAKeyOfTodayIsNoticed() {
        java.util.Random random = new java.util.Random(8);
        for (String key : new TreeSet<>(ProducerConfig.configNames())) {
            StringBuilder slip = new StringBuilder(key);
            int at = random.nextInt(key.length());
            switch (random.nextInt(3)) {
                case 0 -> slip.deleteCharAt(at);
                case 1 -> slip.insert(at, 'z');
                default -> slip.setCharAt(at, '9');
            }
            assertThat(inspect("kafka." + slip, "1").faults())
                    .as(slip.toString())
                    .hasSize(1);
        }
    }

    private static SettingsCheck.Findings inspect(String name, String value, String... customKeys) {
        Map<String, String> setting = Map.of(name, value);
        ConfigSource source = Character.isUpperCase(name.charAt(0))
                ? new EnvConfigSource(setting, 300)
                : new PropertiesConfigSource(setting, "test", 250);
        return inspect(source, customKeys);
    }

    private static SettingsCheck.Findings inspect(ConfigSource source, String... customKeys) {
        return SettingsCheck.inspect(
                new SmallRyeConfigBuilder().withSources(source).build(), List.of(customKeys));
    }
}
