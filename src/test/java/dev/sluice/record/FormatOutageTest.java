package dev.sluice.record;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.primitives.Ints;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.RowsApi;
import dev.sluice.testing.ServiceTest;
import io.quarkus.test.junit.QuarkusTest;
import io.quarkus.test.junit.QuarkusTestProfile;
import io.quarkus.test.junit.TestProfile;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.NetworkException;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serializer;
import org.junit.jupiter.api.Test;

/** A serde that keeps part of a value in a header, and depends on something that is down at times. */
@QuarkusTest
@TestProfile(FormatOutageTest.Profile.class)
class FormatOutageTest extends ServiceTest {
    private static final AtomicBoolean DOWN = new AtomicBoolean();
    private static final Set<String> REFUSED_THREADS = ConcurrentHashMap.newKeySet();

    public static class Profile implements QuarkusTestProfile {
        @Override
        public Map<String, String> getConfigOverrides() {
            return Map.of(
                    "sluice.topics.priced.partitions", "1",
                    "sluice.topics.priced.value-serializer", PriceSerde.class.getName(),
                    "sluice.topics.priced.value-deserializer", PriceSerde.class.getName(),
                    "sluice.listener.topics", "priced",
                    "sluice.listener.group", "logger",
                    "mp.messaging.incoming.listener.metadata.max.age.ms", "300");
        }
    }

    public record Price(String currency, int cents) {}

    public static class PriceSerde implements Serializer<Price>, Deserializer<Price> {
        @Override
        public byte[] serialize(String topic, Headers headers, Price price) {
            requireUp();
            headers.add("currency", Kafka.bytes(price.currency()));
            return Ints.toByteArray(price.cents());
        }

        @Override
        public Price deserialize(String topic, Headers headers, byte[] data) {
            requireUp();
            return new Price(Kafka.text(headers.lastHeader("currency").value()), Ints.fromByteArray(data));
        }

        private static void requireUp() {
            if (DOWN.get()) {
                REFUSED_THREADS.add(Thread.currentThread().getName());
                throw new SerializationException("no rates", new NetworkException("down"));
            }
        }

        @Override
        public byte[] serialize(String topic, Price price) {
            throw new UnsupportedOperationException();
        }

        @Override
        public Price deserialize(String topic, byte[] data) {
            throw new UnsupportedOperationException();
        }

        @Override
        public void configure(Map<String, ?> settings, boolean key) {}

        @Override
        public void close() {}
    }

    @Test
    void anOutageIsWaitedOutAndNeverTakenForBadData() {
        String body = "{\"records\":[{\"value\":{\"currency\":\"EUR\",\"cents\":250}}]}";
        Map<String, Object> poll = Map.of("topics", List.of("priced"), "wait", 30_000);
        await().untilAsserted(() -> api.post(records("priced"), body).ok());
        ConsumerRecord<byte[], byte[]> first = kafka.read("priced").get(0);
        DOWN.set(true);
        kafka.write(List.of(new ProducerRecord<>("priced", null, (byte[]) null, first.value(), first.headers())));

        api.send(
                        "PUT",
                        "/api/pipelines/takings",
                        Map.of(
                                "type",
                                "aggregate",
                                "source",
                                "priced",
                                "partitions",
                                1,
                                "threads",
                                1,
                                "groupBy",
                                "value.currency",
                                "measures",
                                Map.of("cents", "sum(value.cents + 0)")))
                .expect(201);
        api.post(records("priced"), body).expectProblem(503, "format-unavailable", "no rates");
        api.get(records("priced") + "?where=value.cents%3E1").expectProblem(503, "format-unavailable");
        api.post("/api/groups/till/poll", poll).expectProblem(503, "format-unavailable");
        await().atMost(Duration.ofMinutes(1))
                .until(() -> api.metric("sluice_listener_retries_total") > 0
                        && REFUSED_THREADS.stream().anyMatch(thread -> thread.contains("StreamThread")));
        DOWN.set(false);

        assertThat(api.get(records("priced") + "?where=value.cents%3E1").ok().findValuesAsText("currency"))
                .containsExactly("EUR", "EUR");
        assertThat(api.post("/api/groups/till/poll", poll).ok().findValuesAsText("cents"))
                .containsExactly("250", "250");
        assertThat(new RowsApi(api, "takings").current().list("key=EUR").get("EUR"))
                .hasToString("{\"cents\":500}");
        await().until(() -> api.metric("sluice_listener_records_total{outcome=\"delivered\"}") == 2);
        assertThat(kafka.read("sluice-dead-letters")).noneMatch(letter -> Arrays.equals(letter.value(), first.value()));
        api.delete("/api/pipelines/takings").expect(204);
    }
}
