package dev.sluice.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Futures;
import dev.sluice.broker.BrokerSettings;
import dev.sluice.broker.LocalBroker;
import dev.sluice.operations.SecuredBroker;
import dev.sluice.operations.Tour;
import dev.sluice.testing.Brokers;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.PackagedService;
import dev.sluice.testing.ThreeBrokers;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Every feature, on clusters that are less kind than the local broker. */
class OtherClustersIT {
    private static final Map<String, String> STRICT_TIMEOUTS =
            Map.of("group.min.session.timeout.ms", "10000", "transaction.max.timeout.ms", "30000");

    @Test
    void aManagedServiceWithATopicPolicyAndStrictTimeouts() throws IOException {
        BrokerSettings clean = Brokers.clean()
                .with(STRICT_TIMEOUTS)
                .with(Map.of("create.topic.policy.class.name", ManagedPolicy.class.getName()));
        LocalBroker broker = LocalBroker.start(new BrokerSettings(
                Brokers.jarsWith(ManagedPolicy.class), clean.directory(), clean.address(), false, clean.properties()));
        try (Kafka kafka = new Kafka(broker.address())) {
            takeTheTour(kafka, Map.of("kafka.bootstrap.servers", broker.address()));

            assertThat(config(kafka, "sluice-dead-letters", "retention.ms")).isEqualTo("-1");
            assertThat(config(kafka, "sluice-count-1-counts-changelog", "cleanup.policy"))
                    .isEqualTo("compact");
        } finally {
            broker.kill();
        }
    }

    @Test
    @Tag("long")
    void strictTimeoutsThatAclsHide() throws IOException {
        try (SecuredBroker broker = new SecuredBroker(STRICT_TIMEOUTS)) {
            broker.allowWhatIsDocumented();
            takeTheTour(broker.kafka(), broker.clientSettings());
        }
    }

    @Test
    @Tag("long")
    void kafkaTwoEight() throws IOException {
        try (OldBroker broker = new OldBroker();
                Kafka kafka = new Kafka(broker.address())) {
            takeTheTour(kafka, Map.of("kafka.bootstrap.servers", broker.address()));
        }
    }

    @Test
    @Tag("long")
    void threeBrokersKeepThreeCopiesOfWhatSluiceCreates() throws IOException {
        try (ThreeBrokers cluster = new ThreeBrokers();
                Kafka kafka = new Kafka(cluster.addresses());
                PackagedService service = start(Map.of("kafka.bootstrap.servers", cluster.addresses()))) {
            service.api().post("/api/topics", Map.of("name", "by-a-caller")).expect(201);

            Set<String> topics = Futures.getUnchecked(kafka.admin().listTopics().names());
            assertThat(topics)
                    .contains(
                            "by-a-caller",
                            "shop-text",
                            "shop-counts",
                            "sluice-dead-letters",
                            "sluice-internal-definitions",
                            "sluice-count-1-sums-repartition",
                            "sluice-count-1-counts-changelog");
            assertThat(Futures.getUnchecked(kafka.admin().describeTopics(topics).allTopicNames()))
                    .allSatisfy((name, topic) -> {
                        assertThat(topic.partitions().get(0).replicas())
                                .as(name)
                                .hasSize(3);
                        assertThat(config(kafka, name, "min.insync.replicas"))
                                .as(name)
                                .isEqualTo("2");
                    });
        }
    }

    private static void takeTheTour(Kafka kafka, Map<String, String> connection) throws IOException {
        try (PackagedService service = start(connection)) {
            new Tour(service.api(), kafka).take();
            // Kafka's client logs each refusal by which Sluice finds a hidden limit.
            assertThat(service.log().lines())
                    .filteredOn(line -> line.contains("ERROR"))
                    .allMatch(line -> line.contains("sluice-probe-"));
        }
    }

    private static PackagedService start(Map<String, String> connection) {
        Map<String, String> settings = new HashMap<>(Tour.SETTINGS);
        settings.putAll(connection);
        return PackagedService.start(settings);
    }

    private static String config(Kafka kafka, String topic, String name) {
        ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
        return Futures.getUnchecked(
                        kafka.admin().describeConfigs(List.of(resource)).all())
                .get(resource)
                .get(name)
                .value();
    }
}
