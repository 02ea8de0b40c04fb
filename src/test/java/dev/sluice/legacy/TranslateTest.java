package dev.sluice.legacy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.util.concurrent.Futures;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.Reply;
import dev.sluice.testing.ServiceTest;
import io.quarkus.test.junit.QuarkusTest;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

@QuarkusTest
class TranslateTest extends ServiceTest {
    private static final String PRODUCER = "/api/config/translate?client=producer";
    private static final String CONSUMER = "/api/config/translate?client=consumer";

    @Test
    void translatedFilesRunTodaysProducerAndConsumer() {
        String topic = kafka.newTopic(1);
        Map<String, Object> producing = properties(api.post(
                PRODUCER,
                "text/plain",
                "metadata.broker.list=" + kafka.address() + "\nserializer.class=kafka.serializer.StringEncoder\n"
                        + "request.required.acks=-1\ncompression.codec=1\nproducer.type=sync\n"));
        Map<String, Object> consuming = properties(api.post(
                CONSUMER,
                "text/plain",
                "zookeeper.connect=zk:2181\ngroup.id=" + topic + "\nauto.offset.reset=smallest\n"
                        + "partition.assignment.strategy=roundrobin\nauto.commit.enable=false\n"));
        assertThat(producing).contains(entry("acks", "all"), entry("compression.type", "gzip"));
        consuming.put("bootstrap.servers", kafka.address());

        try (KafkaProducer<String, String> producer = new KafkaProducer<>(producing);
                KafkaConsumer<byte[], byte[]> consumer = new KafkaConsumer<>(consuming)) {
            Futures.getUnchecked(producer.send(new ProducerRecord<>(topic, "k", "v")));
            consumer.subscribe(List.of(topic));
            assertThat(consumer.poll(Duration.ofSeconds(60)))
                    .extracting(record -> Kafka.text(record.key()) + Kafka.text(record.value()))
                    .containsExactly("kv");
        }
    }

    @Test
    void notesNameTheirKey() {
        JsonNode note = api.post(CONSUMER, "text/plain", "conusmer.id=a").ok().at("/notes/0");
        assertThat(note.get("key").asText()).isEqualTo("conusmer.id");
        assertThat(note.get("message").asText()).contains("Did you mean consumer.id?");
    }

    @Test
    void readsTheCharsetOfTheRequest() {
        byte[] latin = "group.id=café".getBytes(ISO_8859_1);
        assertThat(properties(api.post(CONSUMER, "text/plain; charset=ISO-8859-1", latin)))
                .containsEntry("group.id", "café");
        api.post(CONSUMER, "text/plain", latin).expectProblem(400, "invalid-request", "group.id", "charset");
        api.post(CONSUMER, "text/plain; charset=none", latin).expectProblem(415, "unsupported-media-type", "none");
    }

    @Test
    void refusesWhatIsNotAPropertiesFile() {
        api.post(PRODUCER, "text/plain", "").expectProblem(400, "invalid-request", "no property");
        api.post(PRODUCER, "text/plain", "{\"acks\":1}").expectProblem(400, "invalid-request", "key=value");
        api.post(PRODUCER, "text/plain", "dir=C:\\users").expectProblem(400, "invalid-request", "backslash");
        api.post(PRODUCER, "application/json", "{}").expectProblem(415, "unsupported-media-type");
        api.post(PRODUCER, "text/plain", "#".repeat(262_145)).expectProblem(413, "body-too-large", "max-file-size");
    }

    @Test
    void needsAKindOfClient() {
        api.post("/api/config/translate", "text/plain", "acks=1").expectProblem(400, "invalid-request", "producer");
        api.post("/api/config/translate?client=broker", "text/plain", "acks=1")
                .expectProblem(400, "invalid-request", "broker");
    }

    private static Map<String, Object> properties(Reply reply) {
        Map<String, Object> properties = new HashMap<>();
        reply.ok()
                .get("properties")
                .properties()
                .forEach(property ->
                        properties.put(property.getKey(), property.getValue().textValue()));
        return properties;
    }
}
