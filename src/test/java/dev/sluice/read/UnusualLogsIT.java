package dev.sluice.read;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.net.HostAndPort;
import dev.sluice.broker.BrokerSettings;
import dev.sluice.broker.LocalBroker;
import dev.sluice.testing.Api;
import dev.sluice.testing.Brokers;
import dev.sluice.testing.EventSource;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.PackagedService;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Logs that need a broker of their own. */
@Tag("long")
class UnusualLogsIT {
    private static final String PATH = "/api/topics/orders/records";

    private LocalBroker broker;

    @AfterEach
    void stopBroker() {
        broker.kill();
    }

    @Test
    void aCursorAndATailPastTheEndOfATruncatedLogAreTold() throws IOException {
        broker = LocalBroker.start(Brokers.clean());
        try (Kafka kafka = new Kafka(broker.address());
                PackagedService service = PackagedService.start(Map.of("kafka.bootstrap.servers", broker.address()))) {
            Api api = service.api();
            kafka.writeValues(kafka.newTopic("orders", 1, Map.of()), List.of("kept"));
            Path segment = broker.settings().directory().resolve("data/orders-0/00000000000000000000.log");
            long kept = Files.size(segment);
            String before = api.get(PATH).ok().get("cursor").asText();
            kafka.writeValues("orders", List.of("lost", "lost", "lost"));
            String past = api.get(PATH).ok().get("cursor").asText();
            try (EventSource tail = new EventSource(api, PATH + "?from=latest")) {
                broker.kill();
                try (RandomAccessFile log = new RandomAccessFile(segment.toFile(), "rw")) {
                    log.setLength(kept);
                }
                broker = LocalBroker.start(broker.settings());
                try (Kafka afterwards = new Kafka(broker.address())) {
                    afterwards.writeValues("orders", List.of("new"));
                }
                service.awaitReady();

                api.get(PATH + "?cursor=" + past).expectProblem(410, "cursor-expired", "truncated");
                assertThat(tail.next().data().path("code").asText()).isEqualTo("cursor-expired");
                assertThat(api.get(PATH + "?cursor=" + before).ok().findValuesAsText("value"))
                        .containsExactly("new");
            }
        }
    }

    @Test
    void recordsInRemoteStorageCanBeRead() throws IOException {
        try (OldTieredStorage proxy = new OldTieredStorage()) {
            BrokerSettings settings = Brokers.clean();
            String controller = settings.properties().get("listeners").split(",")[1];
            proxy.forwardTo(HostAndPort.fromString(settings.address()));
            broker = LocalBroker.start(
                    settings.with(Map.of("advertised.listeners", "PLAINTEXT://" + proxy.address() + "," + controller)));
            try (Kafka kafka = new Kafka(proxy.address());
                    PackagedService service =
                            PackagedService.start(Map.of("kafka.bootstrap.servers", proxy.address()))) {
                kafka.writeValues(kafka.newTopic("orders", 1, Map.of()), List.of("a", "b", "c"));
                Api api = service.api();

                JsonNode first = api.get(PATH + "?limit=1").ok();
                JsonNode rest = api.get(PATH + "?cursor=" + first.get("cursor").asText())
                        .ok();

                assertThat(first.findValuesAsText("value")).containsExactly("a");
                assertThat(rest.findValuesAsText("value")).containsExactly("b", "c");
                try (EventSource tail = new EventSource(api, PATH + "?from=-2")) {
                    assertThat(tail.values(2)).containsExactly("b", "c");
                }
            }
        }
    }
}
