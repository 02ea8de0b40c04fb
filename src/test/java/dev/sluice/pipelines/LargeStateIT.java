package dev.sluice.pipelines;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Iterables;
import dev.sluice.broker.LocalBroker;
import dev.sluice.testing.Brokers;
import dev.sluice.testing.DistinctWords;
import dev.sluice.testing.PackagedService;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("long")
class LargeStateIT {
    private static final int WORDS = Integer.getInteger("words", 20_000_000);
    private static final Duration PATIENCE = Duration.ofMinutes(20);

    @Test
    void twentyMillionDistinctWordsFitInHalfAGigabyteAndAreRestored() throws IOException {
        try (LocalBroker broker = LocalBroker.start(Brokers.clean());
                Deployment deployment = new Deployment(broker.address()).add("count", "word-count")) {
            deployment.kafka.newTopic(deployment.source(), 4, Map.of());
            for (List<String> lines : Iterables.partition(DistinctWords.lines(WORDS), 50_000)) {
                deployment.kafka.writeValues(deployment.source(), lines);
            }
            deployment.kafka.writeValues(deployment.source(), List.of(DistinctWords.word(12_345)));
            PackagedService service = deployment
                    .own(PackagedService.launch(List.of("-Xmx512m"), deployment.settings()))
                    .awaitReady();
            Counts counts = new Counts(service.api(), "count");

            await().atMost(PATIENCE)
                    .pollInterval(Duration.ofSeconds(1))
                    .until(() -> counts.view().path("lag").asLong(1) == 0);
            assertCounts(counts);
            AtomicLong totals = new AtomicLong();
            deployment.kafka.read(deployment.topic("count"), total -> totals.incrementAndGet());
            assertThat(totals.get()).isBetween((long) WORDS, WORDS + 1L);
            service.stop();

            Utils.delete(service.stateDirectory().toFile());
            deployment.own(service.relaunch()).awaitLive();
            await().atMost(PATIENCE)
                    .until(() -> counts.view().at("/restore/restored").asLong() > 0);
            counts.query("?top=1").expectProblem(503, "pipeline-unavailable", "RESTORING");
            await().atMost(PATIENCE)
                    .pollInterval(Duration.ofSeconds(1))
                    .until(() -> counts.query("?top=1").status() == 200);
            assertCounts(counts);
        }
    }

    private static void assertCounts(Counts counts) {
        assertThat(counts.top("top=1")).isEqualTo(Map.of(DistinctWords.word(12_345), 2L));
        new Random(1)
                .ints(500, 20_000, WORDS)
                .forEach(index ->
                        assertThat(counts.of(DistinctWords.word(index))).isEqualTo(1));
    }
}
