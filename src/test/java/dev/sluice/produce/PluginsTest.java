package dev.sluice.produce;

import static dev.sluice.testing.Kafka.bytes;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Preconditions;
import com.google.common.primitives.Longs;
import dev.sluice.example.User;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.ServiceTest;
import io.quarkus.test.junit.QuarkusTest;
import io.quarkus.test.junit.QuarkusTestProfile;
import io.quarkus.test.junit.TestProfile;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.commons.lang3.SerializationUtils;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.Partitioner;
import org.apache.kafka.clients.producer.ProducerInterceptor;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.serialization.DoubleDeserializer;
import org.apache.kafka.common.serialization.DoubleSerializer;
import org.junit.jupiter.api.Test;

/** Serdes, partitioners and interceptors that a topic's settings name. */
@QuarkusTest
@TestProfile(PluginsTest.Topics.class)
class PluginsTest extends ServiceTest {
    private static final String USER = "{\"id\":7,\"name\":\"Zoë\",\"birthDay\":\"1990-02-28\"}";
    private static final User ZOE = new User(7, "Zoë", LocalDate.of(1990, 2, 28));

    public static class Topics implements QuarkusTestProfile {
        @Override
        public Map<String, String> getConfigOverrides() {
            Map<String, String> settings = new HashMap<>(RecordsChannelTest.SETTINGS);
            topic(settings, "doubled", "interceptors=append-suffix", "properties.suffix=!");
            topic(settings, "users", "key-format=long", "value-format=java", "value-class=" + User.class.getName());
            topic(settings, "mixed", "value-class=" + User.class.getName());
            topic(
                    settings,
                    "\"sensor.readings\"",
                    "value-serializer=" + DoubleSerializer.class.getName(),
                    "value-deserializer=" + DoubleDeserializer.class.getName());
            topic(settings, "placed", "partitioner=" + ByLength.class.getName(), "properties.extra=1");
            topic(
                    settings,
                    "stamped",
                    "interceptors=" + Shout.class.getName() + ", add-headers,append-suffix,count",
                    "properties.header.source=gateway",
                    "properties.suffix=!");
            return settings;
        }

        private static void topic(Map<String, String> settings, String name, String... pairs) {
            settings.put("sluice.topics." + name + ".partitions", "4");
            Arrays.stream(pairs)
                    .map(pair -> pair.split("="))
                    .forEach(pair -> settings.put("sluice.topics." + name + "." + pair[0], pair[1]));
        }
    }

    public static class ByLength implements Partitioner {
        private int extra;

        @Override
        public void configure(Map<String, ?> properties) {
            extra = Integer.parseInt((String) properties.get("extra"));
        }

        @Override
        public int partition(
                String topic, Object key, byte[] keyBytes, Object value, byte[] valueBytes, Cluster cluster) {
            int length = value instanceof String text ? text.length() : 0;
            return (length + extra) % cluster.partitionCountForTopic(topic);
        }

        @Override
        public void close() {}
    }

    public static class Shout implements ProducerInterceptor<String, String> {
        @Override
        public ProducerRecord<String, String> onSend(ProducerRecord<String, String> record) {
            Preconditions.checkArgument(!"secret".equals(record.value()), "no secrets");
            String value = record.value() == null ? null : record.value().toUpperCase(Locale.ROOT);
            return new ProducerRecord<>(
                    record.topic(), record.partition(), record.timestamp(), record.key(), value, record.headers());
        }

        @Override
        public void configure(Map<String, ?> properties) {}

        @Override
        public void close() {}
    }

    @Test
    void theJavaFormatIsWhatSerializationUtilsWrites() {
        api.post(records("users"), "{\"records\":[{\"key\":7,\"value\":" + USER + "}]}")
                .ok();

        ConsumerRecord<byte[], byte[]> stored = kafka.read("users").get(0);
        assertThat(stored.key()).isEqualTo(Longs.toByteArray(7));
        assertThat(stored.value()).isEqualTo(SerializationUtils.serialize(ZOE));
        assertThat(api.get(records("users") + "?key=7&contains=Zo").ok().at("/records/0/value"))
                .hasToString(USER);
        assertThat(api.get(records("users") + "?keyFormat=binary")
                        .ok()
                        .at("/records/0/key")
                        .asText())
                .isEqualTo("AAAAAAAAAAc=");
    }

    @Test
    void jsonThatIsNotTheClassIsRefused() {
        api.post(records("users"), "{\"records\":[{\"value\":{\"id\":1,\"nmae\":\"x\"}}]}")
                .expectProblem(400, "invalid-record", "User", "nmae");
        api.post(records("users"), "{\"records\":[{\"value\":{\"birthDay\":\"soon\"}}]}")
                .expectProblem(400, "invalid-record", "birthDay");
    }

    @Test
    void otherObjectsAreDeliveredUnread() {
        List<byte[]> values = List.of(
                SerializationUtils.serialize(new HashMap<>(Map.of(1, 2))),
                bytes("junk"),
                SerializationUtils.serialize(ZOE));
        kafka.write(values.stream()
                .map(value -> new ProducerRecord<>("mixed", 0, (byte[]) null, value))
                .toList());

        JsonNode found = api.get(records("mixed") + "?valueFormat=java").ok().get("records");

        assertThat(found).map(record -> record.has("error")).containsExactly(true, true, false);
        assertThat(Base64.getDecoder().decode(found.get(0).get("value").asText()))
                .isEqualTo(values.get(0));
    }

    @Test
    void anyKafkaSerdeCanBeNamed() {
        api.post(records("sensor.readings") + "?partition=0", "{\"records\":[{\"value\":21.5}]}")
                .ok();
        api.post(records("sensor.readings") + "?partition=0", "text/plain", "-3")
                .ok();

        assertThat(kafka.read("sensor.readings"))
                .map(record -> ByteBuffer.wrap(record.value()).getDouble())
                .containsExactly(21.5, -3.0);
        assertThat(api.get(records("sensor.readings")).ok().findValuesAsText("value"))
                .containsExactly("21.5", "-3.0");
    }

    @Test
    void aTopicsOwnPartitionerGivesWayToTheRequests() {
        api.post(records("placed"), "text/plain", "a\nbb").ok();
        api.post(records("placed") + "?partitioner=modulo&key=4", "text/plain", "c")
                .ok();

        assertThat(kafka.read("placed"))
                .map(record -> Kafka.text(record.value()) + record.partition())
                .containsExactlyInAnyOrder("a2", "bb3", "c0");
    }

    @Test
    void interceptorsRunInOrderAndKeepTheRestOfTheRecord() {
        api.post(records("stamped"), "{\"records\":[{\"value\":\"ok\"},{\"value\":\"secret\"}]}")
                .expectProblem(400, "invalid-record", "Shout", "no secrets");
        api.post(records("stamped"), """
                {"records":[{"value":"hi","partition":3,"timestamp":5,"headers":[{"key":"own","value":"1"}]},
                            {"key":"gone","value":null,"partition":3}]}""").ok();

        List<ConsumerRecord<byte[], byte[]>> stored = kafka.read("stamped");
        assertThat(stored)
                .map(record -> Kafka.text(record.value()) + record.partition())
                .containsExactly("HI!3", "null3");
        assertThat(stored.get(0).timestamp()).isEqualTo(5);
        assertThat(stored.get(0).headers())
                .containsExactly(new RecordHeader("own", bytes("1")), new RecordHeader("source", bytes("gateway")));
        assertThat(api.metric("sluice_interceptor_records_total{outcome=\"acknowledged\",topic=\"stamped\""))
                .isEqualTo(2);
    }
}
