package dev.sluice.pipelines;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.testing.Brokers;
import dev.sluice.testing.PackagedService;
import dev.sluice.testing.Reply;
import org.junit.jupiter.api.Test;

class CrashIT {
    @Test
    void resultsAreExactAfterThreeKillsInMidStreamAndNoCountEverFalls() {
        try (Deployment deployment = new Deployment(Brokers.sharedAddress())
                .add("count", "word-count")
                .add("pipe", "pipe")) {
            PackagedService service = deployment.launch().awaitReady();
            try (Load load = new Load(deployment)) {
                long seen = 0;
                for (int kill = 0; kill < 3; kill++) {
                    seen = awaitRise(new Counts(service.api(), "count"), seen);
                    service.kill();
                    service = deployment.own(service.relaunch()).awaitLive();
                }
            }

            deployment.assertExactCounts(service, "count");
            deployment.assertEachRecordOnce(service, "pipe");
            assertThat(new Counts(service.api(), "count")
                            .view()
                            .path("processed")
                            .asInt())
                    .isEqualTo(deployment.written().size());
        }
    }

    /** Every answer on the way is a 503, or no less than was seen before the crash. */
    private static long awaitRise(Counts counts, long seen) {
        return await().atMost(Counts.PATIENCE)
                .until(
                        () -> {
                            Reply reply = counts.query("/the");
                            if (reply.status() == 503) {
                                reply.expectProblem(503, "pipeline-unavailable", "count");
                                return seen;
                            }
                            return assertThat(reply.ok().path("count").asLong())
                                    .isGreaterThanOrEqualTo(seen)
                                    .actual();
                        },
                        count -> count > seen);
    }
}
