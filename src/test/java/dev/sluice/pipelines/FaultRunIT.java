package dev.sluice.pipelines;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.sluice.testing.PackagedService;
import dev.sluice.testing.ThreeBrokers;
import java.time.Duration;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Two replicas on three brokers, under load, while a seeded sequence of them is killed. */
@Tag("long")
class FaultRunIT {
    private static final int ROUNDS = 6;
    private static final long SEED = Long.getLong("seed", 1);

    @Test
    void resultsStayExact() {
        Random random = new Random(SEED);
        try (ThreeBrokers cluster = new ThreeBrokers();
                Deployment deployment = new Deployment(cluster.addresses())
                        .add("count", "word-count")
                        .add("pipe", "pipe")) {
            deployment.set("sluice.streams.standby-replicas", "1");
            PackagedService[] replicas = {deployment.launch(), deployment.launch()};
            Arrays.stream(replicas).forEach(PackagedService::awaitReady);

            try (Load load = new Load(deployment)) {
                for (int round = 0; round < ROUNDS; round++) {
                    int victim = random.nextInt(replicas.length);
                    int broker = random.nextInt(3);
                    Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(random.nextInt(2_000)));
                    if (round % 3 != 0) {
                        cluster.kill(broker);
                    }
                    if (round % 3 != 1) {
                        replicas[victim].kill();
                        replicas[victim] = deployment.own(replicas[victim].relaunch());
                    }
                    awaitProgress(replicas[1 - victim], deployment.written().size());
                    cluster.restore();
                }
            }

            for (PackagedService replica : replicas) {
                deployment.assertExactCounts(replica.awaitReady(), "count");
            }
            deployment.assertEachRecordOnce(replicas[0], "pipe");
        }
    }

    /** Each line holds "the" once. */
    private static void awaitProgress(PackagedService replica, int lines) {
        Counts counts = new Counts(replica.awaitLive().api(), "count");
        await().atMost(Duration.ofMinutes(3))
                .untilAsserted(() -> assertThat(counts.of("the")).isGreaterThan(lines));
    }
}
