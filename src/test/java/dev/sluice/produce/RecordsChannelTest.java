package dev.sluice.produce;

import static dev.sluice.testing.Kafka.bytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.util.concurrent.Futures;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.ServiceTest;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.kafka.KafkaClientMetrics;
import io.quarkus.test.junit.QuarkusTest;
import io.quarkus.test.junit.TestProfile;
import io.smallrye.reactive.messaging.kafka.KafkaClientService;
import jakarta.inject.Inject;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerInterceptor;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.metrics.KafkaMetric;
import org.apache.kafka.common.metrics.MetricsReporter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The settings of the {@code records} channel, its own and those that it inherits. */
@QuarkusTest
@TestProfile(PluginsTest.Topics.class)
class RecordsChannelTest extends ServiceTest {
    private static final String CHANNEL = "mp.messaging.outgoing.records.";
    private static final String CONNECTOR = "mp.messaging.connector.smallrye-kafka.";
    static final Map<String, String> SETTINGS = Map.of(
            CHANNEL + "partitioner.class",
            PluginsTest.ByLength.class.getName(),
            CHANNEL + "extra",
            "2",
            CHANNEL + "interceptor.classes",
            Doubler.class.getName(),
            CHANNEL + "client.id",
            "gateway",
            CHANNEL + "metric.reporters",
            Spy.class.getName(),
            CONNECTOR + "compression.type",
            "gzip",
            CONNECTOR + "lazy-client",
            "true",
            CONNECTOR + "acks",
            "1",
            "kafka.retry.backoff.ms",
            "21",
            "sluice.legacy.custom-keys",
            "extra");

    @Inject
    KafkaClientService clients;

    @Inject
    MeterRegistry meters;

    /** Leaves the other tests' topics alone. */
    public static class Doubler implements ProducerInterceptor<Object, Object> {
        static final Queue<String> ACKNOWLEDGED = new ConcurrentLinkedQueue<>();

        @Override
        public ProducerRecord<Object, Object> onSend(ProducerRecord<Object, Object> record) {
            return record.topic().startsWith("doubled")
                    ? new ProducerRecord<>(
                            record.topic(),
                            record.partition(),
                            null,
                            bytes(Kafka.text((byte[]) record.value()).repeat(2)))
                    : record;
        }

        @Override
        public void onAcknowledgement(RecordMetadata metadata, Exception failure) {
            ACKNOWLEDGED.add(metadata.topic());
        }

        @Override
        public void configure(Map<String, ?> settings) {}

        @Override
        public void close() {}
    }

    /** Sees the settings of each producer that is made. */
    public static class Spy implements MetricsReporter {
        static final Queue<Map<String, ?>> PRODUCERS = new ConcurrentLinkedQueue<>();

        @Override
        public void configure(Map<String, ?> settings) {
            PRODUCERS.add(settings);
        }

        @Override
        public void init(List<KafkaMetric> metrics) {}

        @Override
        public void metricChange(KafkaMetric metric) {}

        @Override
        public void metricRemoval(KafkaMetric metric) {}

        @Override
        public void close() {}
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "?atomic=true"})
    void itsPartitionerPlacesRecords(String query) {
        String topic = kafka.newTopic(8);

        api.post(records(topic) + query, "text/plain", "a\nbb\nccc").ok();

        assertPlaced(topic, "a3", "bb4", "ccc5");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "?atomic=true"})
    void itsInterceptorsRunOnceAndBeforeThePartitioner(String query) {
        String topic = kafka.newTopic(Kafka.uniqueName("doubled"), 8, Map.of());

        api.post(records(topic) + query, "text/plain", "a\nbb").ok();

        assertPlaced(topic, "aa4", "bbbb6");
        assertThat(Doubler.ACKNOWLEDGED).filteredOn(topic::equals).hasSize(2);
    }

    @Test
    void itsInterceptorsFollowATopicsOwn() {
        api.post(records("doubled") + "?partition=0", "text/plain", "a").ok();

        assertThat(kafka.readValues("doubled")).containsExactly("a!a!");
    }

    @Test
    void everyProducerHasItsSettingsAndThoseForAllProducers() {
        api.post(records(kafka.newTopic(1)) + "?atomic=true", "text/plain", "a").ok();

        assertThat(Spy.PRODUCERS)
                .anyMatch(settings -> settings.containsKey("transactional.id"))
                .anyMatch(settings -> !settings.containsKey("transactional.id"))
                .allSatisfy(settings -> {
                    assertThat(settings.get("client.id")).asString().startsWith("gateway");
                    assertThat(settings.get("compression.type")).isEqualTo("gzip");
                    assertThat(settings.get("retry.backoff.ms")).isEqualTo("21");
                    assertThat(settings.get("reconnect.backoff.max.ms")).isEqualTo("1000");
                    assertThat(settings.get("acks")).isEqualTo("all");
                });
    }

    /** Binding again stands in for Micrometer's look for new metrics, which comes once a minute. */
    @Test
    void onlyOtherProducersHaveMetricsForEachTopic() {
        String topic = kafka.newTopic(1);
        api.post(records(topic), "text/plain", "a").ok();
        try (KafkaProducer<byte[], byte[]> other = kafka.newProducer(Map.of("client.id", "other"));
                KafkaClientMetrics theirs = new KafkaClientMetrics(other);
                KafkaClientMetrics ours =
                        new KafkaClientMetrics(clients.getProducer("records").unwrap())) {
            Futures.getUnchecked(other.send(new ProducerRecord<>(topic, bytes("b"))));
            theirs.bindTo(meters);
            ours.bindTo(meters);

            assertThat(api.get("/q/metrics").text().lines().filter(line -> line.contains(topic)))
                    .isNotEmpty()
                    .allMatch(line -> line.contains("client_id=\"other\""));
        }
    }

    /** Readers see a transaction a moment after its commit. */
    private void assertPlaced(String topic, String... valuesAndPartitions) {
        await().untilAsserted(() -> assertThat(kafka.read(topic))
                .map(record -> Kafka.text(record.value()) + record.partition())
                .containsExactlyInAnyOrder(valuesAndPartitions));
    }
}
