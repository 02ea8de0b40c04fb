package dev.sluice.broker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.testing.PackagedService;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class StandaloneIT {
    @Test
    void startsABrokerThatEndsWithTheService() {
        try (PackagedService service = PackagedService.start(Map.of("quarkus.profile", "standalone"))) {
            List<ProcessHandle> children = service.process().children().toList();
            assertThat(children).hasSize(1);
            service.kill();
            await().atMost(Duration.ofSeconds(30)).until(() -> !children.get(0).isAlive());
        }
    }
}
