package dev.sluice.produce.send;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.smallrye.config.EnvConfigSource;
import io.smallrye.config.PropertiesConfigSource;
import io.smallrye.config.SmallRyeConfigBuilder;
import io.smallrye.reactive.messaging.annotations.ConnectorAttribute;
import io.smallrye.reactive.messaging.kafka.KafkaConnector;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RecordsChannelCheckTest {
    private static final String CHANNEL = "mp.messaging.outgoing.records.";

    /** What the producers, the connector or Sluice follow. Names of connection settings are matched by their start. */
    private static final List<String> WORKING = List.of("""
            acks batch.size buffer.memory client.id config.providers delivery.timeout.ms enable.idempotence \
            enable.metrics.push interceptor.classes linger.ms max.block.ms max.in.flight.requests.per.connection \
            max.request.size metadata.max.age.ms metadata.max.idle.ms metric.reporters partitioner.class \
            partitioner.ignore.keys request.timeout.ms retries transaction.timeout.ms \
            client-id-prefix close-timeout health-enabled health-readiness-enabled kafka-configuration""".split(" "));

    private static final String CONNECTION =
            "(sasl|ssl|security|socket|reconnect|retry|send|receive|connections|client.dns|metadata.recovery|metrics|compression)\\..*";

    /** A new release's setting fails this until it is known to work, or is refused. */
    @Test
    void everySettingOfTheProducerAndTheConnectorWorksOrIsRefused() {
        Set<String> keys = new TreeSet<>(ProducerConfig.configNames());
        Stream.of(KafkaConnector.class.getAnnotationsByType(ConnectorAttribute.class))
                .filter(attribute -> attribute.direction() != ConnectorAttribute.Direction.INCOMING)
                .forEach(attribute -> keys.add(attribute.name()));

        assertThat(keys)
                .contains("partitioner.class", "max-inflight-messages")
                .allSatisfy(key -> assertThat(
                                check(Map.of(CHANNEL + key, "changed")).faults())
                        .as(key)
                        .hasSize(WORKING.contains(key) || key.matches(CONNECTION) ? 0 : 1));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            mp.messaging.outgoing.records.value.serializer             | a.B   | sluice.topics."<topic>".value-serializer
            mp.messaging.outgoing.records.partition                    | 0     | ?partition=
            mp.messaging.outgoing.records.enabled                      | false | sluice.auth
            mp.messaging.connector.smallrye-kafka.bootstrap.servers    | a:1   | kafka.bootstrap.servers
            mp.messaging.connector.smallrye-kafka.interceptor-bean     | mine  | interceptor.classes
            kafka.partitioner.availability.timeout.ms                  | 5     | partitioner.class
            MP_MESSAGING_OUTGOING_RECORDS_WAITFORWRITECOMPLETION       | false | ?mode=async
            MP_MESSAGING_CONNECTOR_SMALLRYE_KAFKA_TRANSACTIONAL_ID     | a     | ?atomic=true
            """)
    void refusesAndNamesWhatWorks(String name, String value, String instead) {
        assertThat(check(Map.of(name, value)).faults())
                .singleElement()
                .asString()
                .startsWith(name + ": ")
                .contains(instead);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            mp.messaging.outgoing.records.partitioner.adaptive.partitioning.enable | false
            mp.messaging.outgoing.records.transactional.id                         | ''
            mp.messaging.outgoing.orders.transactional.id                          | a
            mp.messaging.connector.smallrye-kafka.value.serializer                 | a.B
            mp.messaging.connector.smallrye-kafka.cloud-events-source              | shop
            kafka.bootstrap.servers                                                | a:1
            """)
    void acceptsWhatChangesNothingOrIsForOtherChannels(String name, String value) {
        assertThat(check(Map.of(name, value)).faults()).isEmpty();
    }

    @Test
    void theChannelMayRepeatTheClusterAndOverrideWhatItInherits() {
        Map<String, String> settings = Map.of(
                "kafka.bootstrap.servers",
                "a:1",
                CHANNEL + "bootstrap.servers",
                "a:1",
                "kafka.partitioner.adaptive.partitioning.enable",
                "true",
                CHANNEL + "partitioner.adaptive.partitioning.enable",
                "false");

        assertThat(check(settings).faults()).isEmpty();
    }

    @Test
    void refusesWhatABeanHasAdded() {
        assertThatThrownBy(() -> check(Map.of()).checkProducer(Map.of("transactional.id", "a")))
                .hasMessageContaining(CHANNEL + "transactional.id: use ?atomic=true");
    }

    private static RecordsChannelCheck check(Map<String, String> settings) {
        boolean variables = settings.keySet().stream().anyMatch(name -> Character.isUpperCase(name.charAt(0)));
        return new RecordsChannelCheck(new SmallRyeConfigBuilder()
                .withSources(
                        variables
                                ? new EnvConfigSource(settings, 300)
                                : new PropertiesConfigSource(settings, "test", 250))
                .build());
    }
}
