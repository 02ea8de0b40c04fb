package dev.sluice.read;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Api;
import dev.sluice.testing.EventSource;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.PackagedService;
import dev.sluice.testing.ThreeBrokers;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("long")
class ReadFailoverIT {
    private static final int PARTITIONS = 6;

    @Test
    void oneBrokersFailureIsWaitedOutAndAnOutageIsNot() throws IOException {
        try (ThreeBrokers brokers = new ThreeBrokers();
                Kafka kafka = new Kafka(brokers.addresses());
                PackagedService service =
                        PackagedService.start(Map.of("kafka.bootstrap.servers", brokers.addresses()))) {
            Api api = service.api();
            String topic = kafka.newReplicatedTopic("orders", PARTITIONS);
            String path = "/api/topics/orders/records";
            List<Runnable> faults = List.of(() -> {}, () -> brokers.pause(1), () -> {
                brokers.resume(1);
                brokers.restore();
                brokers.kill(2);
            });
            try (EventSource tail = new EventSource(api, path)) {
                for (int round = 0; round < faults.size(); round++) {
                    faults.get(round).run();

                    assertThat(api.get(path).ok().get("records")).hasSize(round * PARTITIONS);
                    List<String> values = write(kafka, topic, round);
                    assertThat(tail.values(PARTITIONS)).containsExactlyInAnyOrderElementsOf(values);
                    assertThat(api.get(path + "?from=-1").ok().findValuesAsText("value"))
                            .containsExactlyInAnyOrderElementsOf(values);
                }
            }

            brokers.close();

            api.get(path).expectProblem(503, "cluster-unavailable");
        }
    }

    private static List<String> write(Kafka kafka, String topic, int round) {
        List<String> values = IntStream.range(0, PARTITIONS)
                .mapToObj(partition -> partition + "@" + round)
                .toList();
        try (KafkaProducer<byte[], byte[]> producer = kafka.newProducer(Map.of("request.timeout.ms", 5_000))) {
            for (int partition = 0; partition < PARTITIONS; partition++) {
                producer.send(new ProducerRecord<>(topic, partition, null, Kafka.bytes(values.get(partition))));
            }
        }
        return values;
    }
}
