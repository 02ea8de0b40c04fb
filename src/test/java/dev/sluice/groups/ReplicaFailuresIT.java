package dev.sluice.groups;

import static dev.sluice.groups.Client.committed;
import static dev.sluice.groups.Client.numbers;
import static dev.sluice.groups.Deployment.as;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.testing.Brokers;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.PackagedService;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("long")
class ReplicaFailuresIT {
    private final Kafka kafka = new Kafka(Brokers.sharedAddress());
    private final Deployment deployment = new Deployment();
    private final String topic = kafka.newTopic(Kafka.uniqueName("shop"), 1, Map.of());
    private final String group = Kafka.uniqueName("g");

    @AfterEach
    void stop() {
        deployment.close();
        kafka.close();
    }

    @Test
    void aReplicaThatStopsHandsOverWithoutLoss() throws IOException {
        Path keys = Deployment.newKeyStore();
        PackagedService owner = deployment.launch(keys);
        Client client = secondPageOut(owner, deployment.launch(keys));

        owner.stop();

        assertThat(client.poll()).containsExactly("4", "5");
        assertThat(client.poll()).containsExactly("6", "7");
    }

    @Test
    void aReplicaThatFallsSilentIsReplacedAndCommitsNothingOnItsReturn() throws IOException {
        Path keys = Deployment.newKeyStore();
        PackagedService owner = deployment.launch(keys);
        Client client = secondPageOut(owner, deployment.launch(keys));

        signal("STOP", owner);
        assertThat(client.take(6)).isEqualTo(numbers(4, 10));
        assertThat(client.poll()).isEmpty();
        signal("CONT", owner);

        await().atMost(Client.PATIENCE)
                .until(() -> as("shop", owner).get("/q/metrics").text().contains("sluice_groups_members 0"));
        assertThat(committed(kafka, group)).isEqualTo(Map.of(0, 10L));
    }

    @Test
    void aReplicaWithAnUntrustedCertificateIsNotCalled() throws IOException {
        PackagedService owner = deployment.launch(Deployment.newKeyStore());
        PackagedService other = deployment.launch(Deployment.newKeyStore());
        deployment.awaitAnnounced(kafka);
        kafka.writeValues(topic, numbers(0, 2));
        Client client = Client.of(as("shop", owner), group, topic);
        client.poll();

        client.through(as("shop", other)).send().expectProblem(503, "replica-unavailable");

        assertThat(other.log()).contains("SSLHandshakeException");
        assertThat(committed(kafka, group)).isEmpty();
    }

    /** The client's member runs on the owner, and it polls through the other replica. */
    private Client secondPageOut(PackagedService owner, PackagedService other) {
        deployment.awaitAnnounced(kafka);
        kafka.writeValues(topic, numbers(0, 10));
        Client first = Client.of(as("shop", owner), group, topic).with("limit", 2);
        first.poll();
        Client client = first.through(as("shop", other));
        assertThat(client.poll()).containsExactly("2", "3");
        return client;
    }

    private static void signal(String name, PackagedService replica) throws IOException {
        Process kill = new ProcessBuilder(
                        "sh", "-c", "kill -" + name + " " + replica.process().pid())
                .start();
        assertThat(kill.onExit().join().exitValue()).isZero();
    }
}
