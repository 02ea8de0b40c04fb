package dev.sluice.listener;

import static dev.sluice.listener.Pushes.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.sluice.broker.BrokerSettings;
import dev.sluice.broker.LocalBroker;
import dev.sluice.testing.Brokers;
import dev.sluice.testing.Endpoint;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.PackagedService;
import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Push across stops, crashes, rebalances and outages. */
@Tag("long")
class PushLifecycleIT {
    private final Kafka kafka = new Kafka(Brokers.sharedAddress());
    private final Endpoint endpoint = new Endpoint();
    private final String application = Kafka.uniqueName("push");
    private final String group = application + "-listener";
    private final String topic = kafka.newTopic(2);
    private final Map<String, String> settings =
            Pushes.settings(kafka, application, "topics", topic, "target", endpoint.url());

    @AfterEach
    void close() {
        endpoint.close();
        kafka.close();
    }

    @Test
    void aStopFinishesTheBatchUnderWayAndTheNextStartRepeatsNothing() {
        settings.put("sluice.listener.batch-records", "10");
        endpoint.up().answering(request -> after(Duration.ofMillis(500), 200));
        Pushes.writeNumbers(kafka, topic, 2, 0, 2_000);
        try (PackagedService service = PackagedService.start(settings)) {
            endpoint.awaitRecords(topic, 10);
            service.stop();
            assertThat(service.log()).doesNotContain("sluice.listener", "SRMSG");
        }
        assertThat(Pushes.committed(kafka, group, topic))
                .isEqualTo(endpoint.records(topic).size())
                .isLessThan(2_000);

        endpoint.answering(request -> 200);
        try (PackagedService service = PackagedService.start(settings)) {
            Pushes.assertNumbers(endpoint.awaitRecords(topic, 2_000), 2, 2_000);
        }
    }

    @Test
    void aPartitionThatMovesDuringAnOutageIsDeliveredOnceByItsNewHolder() {
        settings.put("sluice.listener.max-backoff", "200ms");
        Pushes.writeNumbers(kafka, topic, 2, 0, 1_000);
        try (PackagedService first = PackagedService.start(settings)) {
            Pushes.awaitTrouble(first.api(), "no connections");
            try (PackagedService second = PackagedService.start(settings)) {
                Pushes.awaitTrouble(second.api(), "no connections");
                endpoint.up();
                patiently().until(() -> Pushes.committed(kafka, group, topic) == 1_000);
                Pushes.assertNumbers(endpoint.records(topic), 2, 1_000);
            }
        }
    }

    @Test
    void startsWithoutABrokerAndGivesUpOnAnAnswerThatNeverComes() {
        BrokerSettings later = Brokers.clean();
        settings.put("kafka.bootstrap.servers", later.address());
        settings.put("sluice.listener.timeout", "1s");
        endpoint.up().answering(request -> after(Duration.ofSeconds(3), 500));
        try (PackagedService service =
                PackagedService.launch(PackagedService.QUICK_JVM, settings).awaitLive()) {
            LocalBroker broker = LocalBroker.start(later);
            try (Kafka started = new Kafka(broker.address())) {
                Pushes.writeNumbers(started, started.newTopic(topic, 1, Map.of()), 1, 0, 10);
                Pushes.awaitTrouble(service.api(), "did not answer within");
                endpoint.answering(request -> 200);
                assertThat(endpoint.awaitRecords(topic, 10))
                        .map(record -> record.get("value").asInt())
                        .startsWith(0, 1, 2);
            } finally {
                broker.kill();
            }
        }
    }

    @Test
    void theLogShowsTheStarterOutputsInDevelopmentUpToItsRate() {
        String output = "streams-pipe-output";
        LocalBroker broker = LocalBroker.start(Brokers.clean());
        try (Kafka own = new Kafka(broker.address())) {
            own.newTopic(output, 1, Map.of());
            own.writeValues(output, Collections.nCopies(500, "{\"a\":\n1}"));
            try (PackagedService service =
                    PackagedService.start(Map.of("kafka.bootstrap.servers", own.address(), "quarkus.profile", "dev"))) {
                patiently().until(() -> service.log().contains("more records are not shown"));
                assertThat(service.log()
                                .lines()
                                .filter(line -> line.contains("[sluice.records]") && line.contains(output)))
                        .hasSizeBetween(100, 499)
                        .first()
                        .asString()
                        .contains("sluice-listener {\"topic\":\"" + output + "\",\"partition\":0,\"offset\":0,")
                        .endsWith("\"key\":null,\"value\":{\"a\": 1},\"headers\":[]}");
            }
        } finally {
            broker.kill();
        }
    }

    @Test
    void aWebhookThatIsDownForTwoMinutesThenReceivesEverythingInOrder() {
        settings.put("sluice.listener.concurrency", "2");
        try (PackagedService service = PackagedService.start(settings)) {
            for (int second = 0; second < 120; second++) {
                Pushes.writeNumbers(kafka, topic, 2, second * 1_000, (second + 1) * 1_000);
                Uninterruptibles.sleepUninterruptibly(Duration.ofSeconds(1));
                service.api().get("/q/health/live").ok();
            }
            Pushes.awaitTrouble(service.api(), "no connections");
            assertThat(Pushes.committed(kafka, group, topic)).isZero();

            endpoint.up();
            patiently().until(() -> Pushes.committed(kafka, group, topic) == 120_000);
            Pushes.assertNumbers(endpoint.records(topic), 2, 120_000);
            service.api().get("/q/health/well").ok();
        }
    }

    @Test
    void aCrashLosesNothing() {
        settings.put("sluice.listener.batch-records", "10");
        endpoint.up().answering(request -> after(Duration.ofMillis(20), 200));
        Pushes.writeNumbers(kafka, topic, 2, 0, 5_000);
        try (PackagedService service = PackagedService.start(settings)) {
            endpoint.awaitRecords(topic, 1_000);
            service.kill();
        }
        try (PackagedService service = PackagedService.start(settings)) {
            patiently().until(() -> Pushes.committed(kafka, group, topic) == 5_000);
        }
        assertThat(endpoint.records(topic).stream()
                        .map(record -> record.get("value").asInt())
                        .distinct())
                .hasSize(5_000);
    }

    @Test
    void goesOnAfterItsBrokerCrashes() {
        LocalBroker broker = LocalBroker.start(Brokers.clean());
        settings.put("kafka.bootstrap.servers", broker.address());
        endpoint.up();
        try (Kafka own = new Kafka(broker.address());
                PackagedService service = PackagedService.start(settings)) {
            Pushes.writeNumbers(own, own.newTopic(topic, 2, Map.of()), 2, 0, 1_000);
            patiently().until(() -> Pushes.committed(own, group, topic) == 1_000);
            broker.kill();
            Uninterruptibles.sleepUninterruptibly(Duration.ofSeconds(20));
            service.api().get("/q/health/live").ok();

            broker = LocalBroker.start(broker.settings());
            Pushes.writeNumbers(own, topic, 2, 1_000, 2_000);
            patiently().until(() -> Pushes.committed(own, group, topic) == 2_000);
            Pushes.assertNumbers(endpoint.records(topic), 2, 2_000);
        } finally {
            broker.kill();
        }
    }

    private static int after(Duration delay, int status) {
        Uninterruptibles.sleepUninterruptibly(delay);
        return status;
    }
}
