package dev.sluice.pipelines;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.broker.LocalBroker;
import dev.sluice.testing.Brokers;
import dev.sluice.testing.DistinctWords;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.PackagedService;
import dev.sluice.testing.RowsApi;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("long")
class ManyKeysIT {
    private static final int KEYS = Integer.getInteger("keys", 20_000_000);
    private static final Duration TIMEOUT = Duration.ofMinutes(20);

    @Test
    void anAggregateAndATableOfTwentyMillionKeysFitInHalfAGigabyteTogether() {
        try (LocalBroker broker = LocalBroker.start(Brokers.clean());
                Deployment deployment = new Deployment(broker.address())) {
            String source = deployment.kafka.newTopic(deployment.source(), 4, Map.of());
            for (int start = 0; start < KEYS; start += 50_000) {
                deployment.kafka.write(IntStream.range(start, Math.min(KEYS, start + 50_000))
                        .mapToObj(n -> new ProducerRecord<>(
                                source, Kafka.bytes(DistinctWords.word(n)), Kafka.bytes(valueOf(n))))
                        .toList());
            }
            deployment
                    .set("sluice.pipelines.sums.type", "aggregate")
                    .set("sluice.pipelines.sums.source", source)
                    .set("sluice.pipelines.sums.measures.n", "sum(value.n)")
                    .set("sluice.pipelines.latest.type", "table")
                    .set("sluice.pipelines.latest.source", source);

            PackagedService service = deployment
                    .own(PackagedService.launch(List.of("-Xmx512m"), deployment.settings()))
                    .awaitReady();

            for (String pipeline : List.of("sums", "latest")) {
                RowsApi rows = new RowsApi(service.api(), pipeline);
                await().atMost(TIMEOUT).untilAsserted(rows::current);
                new Random(1)
                        .ints(500, 0, KEYS)
                        .forEach(n -> assertThat(rows.list("key=" + DistinctWords.word(n))
                                        .values())
                                .singleElement()
                                .hasToString(valueOf(n)));
            }
            assertThat(new RowsApi(service.api(), "sums").list("top=1")).containsOnlyKeys(DistinctWords.word(KEYS - 1));
            assertThat(service.log()).doesNotContain("OutOfMemoryError");
        }
    }

    private static String valueOf(int number) {
        return "{\"n\":" + number + ".25}";
    }
}
