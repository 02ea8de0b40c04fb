package dev.sluice.broker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.testing.PackagedService;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class StandaloneIT {
    private static final String INPUT = "/api/topics/streams-plaintext-input/records";

    @Test
    void theBrokerEndsWithTheServiceAndKeepsItsData() {
        List<ProcessHandle> children;
        PackagedService first = PackagedService.start(Map.of("quarkus.profile", "standalone"));
        try (first) {
            first.api().post(INPUT, "text/plain", "kept").ok();
            assertThat(first.api()
                            .get("/api/topics/streams-plaintext-input")
                            .ok()
                            .at("/configs/flush.messages")
                            .asText())
                    .isEqualTo("1");
            children = first.process().children().toList();
        }

        try (PackagedService second = first.relaunch().awaitLive()) {
            assertThat(children)
                    .singleElement()
                    .matches(broker ->
                            broker.onExit().orTimeout(30, TimeUnit.SECONDS).join() != null);
            await().atMost(Duration.ofSeconds(60))
                    .untilAsserted(() -> assertThat(second.api().get(INPUT).ok().findValuesAsText("value"))
                            .containsExactly("kept"));
        }
    }
}
