package dev.sluice.pipelines;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.util.concurrent.Futures;
import dev.sluice.testing.Brokers;
import dev.sluice.testing.DistinctWords;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.PackagedService;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("long")
class MemoryIT {
    private static final Duration PATIENCE = Duration.ofMinutes(15);

    @Test
    void fourWordCountsOfEightPartitionsStayWellUnderAGigabyte() throws IOException {
        int words = 2_500_000;
        String tail = "y".repeat(40);
        List<String> names = List.of("a", "b", "c", "d");
        try (Deployment deployment = new Deployment(Brokers.sharedAddress())) {
            names.forEach(
                    name -> deployment.add(name, "word-count").set("sluice.pipelines." + name + ".partitions", "8"));
            deployment.kafka.newTopic(deployment.source(), 8, Map.of());
            PackagedService service = launch(deployment, "-Xmx512m");
            for (List<String> lines : Iterables.partition(DistinctWords.lines(words), 20_000)) {
                deployment.kafka.writeValues(
                        deployment.source(), Lists.transform(lines, line -> line.replace("_x", tail)));
            }

            for (String name : names) {
                Counts counts = awaitCounted(service, name);
                assertThat(counts.top("top=1")).containsValue(1L);
                assertThat(counts.of(DistinctWords.word(words - 1).replace("_x", tail)))
                        .isEqualTo(1);
            }
            System.out.println(service.peakResidentMegabytes() + " MB resident");
            assertThat(service.peakResidentMegabytes()).as("MB resident").isLessThan(950);
        }
    }

    @Test
    void aBacklogOfLargeWellCompressedRecordsFitsASmallHeap() {
        int records = 600;
        byte[] value = Kafka.bytes("word" + " ".repeat(900_000));
        try (Deployment deployment = new Deployment(Brokers.sharedAddress())
                .add("count", "word-count")
                .add("pipe", "pipe")) {
            deployment.kafka.newTopic(deployment.source(), 4, Map.of());
            try (Producer<byte[], byte[]> producer = deployment.kafka.newProducer(Map.of("compression.type", "zstd"))) {
                IntStream.range(0, records)
                        .forEach(index -> Futures.getUnchecked(
                                producer.send(new ProducerRecord<>(deployment.source(), index % 4, null, value))));
            }

            PackagedService service = launch(deployment, "-Xmx256m");

            assertThat(awaitCounted(service, "count").of("word")).isEqualTo(records);
            assertThat(awaitCounted(service, "pipe").view().path("processed").asInt())
                    .isEqualTo(records);
        }
    }

    private static PackagedService launch(Deployment deployment, String heap) {
        return deployment
                .own(PackagedService.launch(List.of(heap, "-XX:+ExitOnOutOfMemoryError"), deployment.settings()))
                .awaitLive();
    }

    private static Counts awaitCounted(PackagedService service, String pipeline) {
        Counts counts = new Counts(service.api(), pipeline);
        await().atMost(PATIENCE)
                .pollInterval(Duration.ofSeconds(1))
                .failFast(() ->
                        assertThat(service.process().isAlive()).as(service::log).isTrue())
                .until(() -> counts.view().path("lag").asLong(1) == 0);
        return counts;
    }
}
