package dev.sluice.read;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.broker.LocalBroker;
import dev.sluice.testing.Api;
import dev.sluice.testing.Brokers;
import dev.sluice.testing.EventSource;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.PackagedService;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("long")
class ManyPartitionsIT {
    private static final int PARTITIONS = 2_000;
    private static final int EACH = 100;
    private static final long START = 1_700_000_000_000L;

    @Test
    void everyStartAndTheTailWork() throws IOException {
        LocalBroker broker = LocalBroker.start(Brokers.clean());
        try (Kafka kafka = new Kafka(broker.address());
                PackagedService service = PackagedService.start(Map.of("kafka.bootstrap.servers", broker.address()))) {
            String topic = kafka.newTopic(PARTITIONS);
            String path = "/api/topics/" + topic + "/records";
            write(kafka, topic, 0, EACH);

            assertThat(readAll(service.api(), path, "-10")).isEqualTo(values(EACH - 10, EACH));
            assertThat(readAll(service.api(), path, "earliest")).isEqualTo(values(0, EACH));
            assertThat(readAll(service.api(), path, "98")).isEqualTo(values(98, EACH));
            assertThat(readAll(service.api(), path, "2023-11-14T22:13:20.097Z")).isEqualTo(values(97, EACH));
            try (EventSource tail = new EventSource(service.api(), path + "?from=-1")) {
                assertThat(tail.values(PARTITIONS).stream().sorted()).isEqualTo(values(EACH - 1, EACH));
                write(kafka, topic, EACH, EACH + 1);
                assertThat(tail.values(PARTITIONS).stream().sorted()).isEqualTo(values(EACH, EACH + 1));
            }
        } finally {
            broker.kill();
        }
    }

    private static void write(Kafka kafka, String topic, int from, int to) {
        try (KafkaProducer<byte[], byte[]> producer = kafka.newProducer(Map.of("linger.ms", 100))) {
            for (int partition = 0; partition < PARTITIONS; partition++) {
                for (int offset = from; offset < to; offset++) {
                    producer.send(new ProducerRecord<>(
                            topic, partition, START + offset, null, Kafka.bytes(partition + "@" + offset)));
                }
            }
        }
    }

    private static List<String> values(int from, int to) {
        return IntStream.range(0, PARTITIONS)
                .boxed()
                .flatMap(partition -> IntStream.range(from, to).mapToObj(offset -> partition + "@" + offset))
                .sorted()
                .toList();
    }

    private static List<String> readAll(Api api, String path, String from) {
        List<String> values = new ArrayList<>();
        JsonNode page;
        String place = "from=" + from;
        do {
            page = api.get(path + "?limit=10000&" + place).ok();
            values.addAll(page.findValuesAsText("value"));
            place = "cursor=" + page.get("cursor").asText();
        } while (!page.get("end").asBoolean());
        return values.stream().sorted().toList();
    }
}
