package dev.sluice.groups;

import static dev.sluice.groups.Client.committed;
import static dev.sluice.groups.Client.numbers;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.util.concurrent.Futures;
import dev.sluice.broker.BrokerSettings;
import dev.sluice.broker.LocalBroker;
import dev.sluice.testing.Api;
import dev.sluice.testing.Brokers;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.PackagedService;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** One replica, with tight limits, that starts before its broker. */
class MemberLifeIT {
    @Test
    @Tag("long")
    void membersAreLimitedExpireAndOutliveAnOutage() {
        BrokerSettings settings = Brokers.clean();
        try (PackagedService service = PackagedService.launch(
                PackagedService.QUICK_JVM,
                Map.of(
                        "kafka.bootstrap.servers", settings.address(),
                        "sluice.groups.max-members", "1",
                        "sluice.groups.idle-timeout", "5s"))) {
            service.awaitLive();
            LocalBroker broker = LocalBroker.start(settings);
            try (Kafka kafka = new Kafka(broker.address())) {
                String topic = kafka.newTopic(1);
                kafka.writeValues(topic, numbers(0, 3));
                Client client = Client.of(service.awaitReady().api(), "g", topic);
                announcesItself(kafka);
                isLimitedAndExpires(kafka, client, service.api(), topic);

                broker.kill();
                client.send().expectProblem(503, "cluster-unavailable");

                broker = LocalBroker.start(settings);
                kafka.writeValues(topic, List.of("after the outage"));
                await().atMost(Client.PATIENCE)
                        .untilAsserted(() -> assertThat(client.poll()).containsExactly("after the outage"));
            } finally {
                broker.kill();
            }
        }
    }

    private static void announcesItself(Kafka kafka) {
        await().atMost(Client.PATIENCE)
                .ignoreExceptions()
                .until(() -> membersOf(kafka, "sluice-internal-replicas") == 1);
    }

    private static void isLimitedAndExpires(Kafka kafka, Client client, Api api, String topic) {
        assertThat(client.poll()).isEqualTo(numbers(0, 3));
        Client.of(api, "another", topic).send().expectProblem(429, "overloaded", "sluice.groups.max-members");

        await().atMost(Client.PATIENCE).until(() -> api.get("/q/metrics").text().contains("sluice_groups_members 0"));
        assertThat(membersOf(kafka, "g")).isZero();
        assertThat(committed(kafka, "g")).isEmpty();

        assertThat(client.poll()).as("after the expired member's page").isEmpty();
        assertThat(committed(kafka, "g")).isEqualTo(Map.of(0, 3L));
    }

    private static int membersOf(Kafka kafka, String group) {
        return Futures.getUnchecked(
                        kafka.admin().describeConsumerGroups(List.of(group)).all())
                .get(group)
                .members()
                .size();
    }
}
