package dev.sluice.operations;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.cluster.OwnChannels;
import dev.sluice.testing.ServiceTest;
import io.quarkus.smallrye.reactivemessaging.runtime.SmallRyeReactiveMessagingRecorder.SmallRyeReactiveMessagingContext;
import io.quarkus.test.junit.QuarkusTest;
import io.smallrye.reactive.messaging.providers.extension.HealthCenter;
import jakarta.inject.Inject;
import java.util.List;
import org.junit.jupiter.api.Test;

@QuarkusTest
class ChannelHealthTest extends ServiceTest {
    @Inject
    SmallRyeReactiveMessagingContext messaging;

    @Inject
    HealthCenter health;

    /** No target can end the listener, so the test reports what SmallRye would for a fault in it. */
    @Test
    void theEndOfTheListenerFailsNoProbe() {
        String method = messaging.getMediatorConfigurations().stream()
                .filter(mediator -> mediator.getIncoming().contains(OwnChannels.LISTENER))
                .findFirst()
                .orElseThrow()
                .methodAsString();

        health.reportApplicationFailure(method, new IllegalStateException("A fault"));

        for (String probe : List.of("live", "ready")) {
            assertThat(api.get("/q/health/" + probe).ok().toString()).contains("SmallRye Reactive Messaging");
        }
    }
}
