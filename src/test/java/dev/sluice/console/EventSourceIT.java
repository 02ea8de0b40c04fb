package dev.sluice.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.broker.LocalBroker;
import dev.sluice.testing.Brokers;
import dev.sluice.testing.EventSource;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.PackagedService;
import dev.sluice.testing.Programs;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The browser's own {@code EventSource}, which stops for good at any status but 200. */
@Tag("long")
class EventSourceIT {
    private static final String PATH = "/api/topics/orders/records?from=latest";

    @Test
    void resumesAfterTooManyTailsAndAnOutage() throws IOException {
        LocalBroker broker = LocalBroker.start(Brokers.clean());
        try (Kafka kafka = new Kafka(broker.address());
                PackagedService service = PackagedService.start(
                        Map.of("kafka.bootstrap.servers", broker.address(), "sluice.reads.max-tails", "1"));
                Browser browser = new Browser()) {
            kafka.newTopic("orders", 1, Map.of());
            try (EventSource occupant = new EventSource(service.api(), PATH)) {
                occupant.block();
                browser.open(service.api(), "topics");
                browser.run("""
                        window.seen = new Set();
                        window.values = [];
                        const tail = new EventSource(arguments[0]);
                        tail.onmessage = (event) => values.push(JSON.parse(event.data).value);
                        tail.addEventListener("problem", (event) => seen.add(JSON.parse(event.data).code));
                        """, PATH);
                awaitProblem(browser, "overloaded");
            }
            Browser.eventually().untilAsserted(() -> {
                kafka.writeValues("orders", List.of("before"));
                assertThat(browser.run("return values.at(-1)")).isEqualTo("before");
            });

            service.kill();
            kafka.writeValues("orders", List.of("meanwhile"));
            Programs.signal("STOP", broker.pid());
            try (PackagedService again = service.relaunch()) {
                awaitProblem(browser, "cluster-unavailable");
                Programs.signal("CONT", broker.pid());
                again.awaitReady();

                Browser.eventually()
                        .untilAsserted(() -> assertThat(browser.run("return values.filter(v => v !== 'before')"))
                                .isEqualTo(List.of("meanwhile")));
            }
        } finally {
            broker.kill();
        }
    }

    private static void awaitProblem(Browser browser, String code) {
        Browser.eventually()
                .untilAsserted(() -> assertThat(browser.run("return seen.has(arguments[0])", code))
                        .as(code)
                        .isEqualTo(true));
    }
}
