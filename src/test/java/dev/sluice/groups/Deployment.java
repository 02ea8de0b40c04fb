package dev.sluice.groups;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.testing.Api;
import dev.sluice.testing.Brokers;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.PackagedService;
import dev.sluice.testing.SelfSigned;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Packaged replicas of one application id, with keys, which call each other over HTTPS. */
final class Deployment implements AutoCloseable {

    private final String applicationId = Kafka.uniqueName("app");
    private final List<PackagedService> replicas = new ArrayList<>();

    /** The certificate names no address of a replica, as when it is made for their service. */
    static Path newKeyStore() throws IOException {
        return new SelfSigned("dns:sluice.test").store();
    }

    static Api as(String key, PackagedService replica) {
        return replica.api().withHeader("Authorization", "Bearer " + secretOf(key));
    }

    /** Does not wait. */
    PackagedService launch(Path keyStore) {
        Map<String, String> settings = new HashMap<>(Map.of(
                "kafka.bootstrap.servers",
                Brokers.sharedAddress(),
                "sluice.application-id",
                applicationId,
                "sluice.auth.mode",
                "keys",
                "quarkus.http.ssl-port",
                "0",
                "quarkus.tls.key-store.p12.path",
                keyStore.toString(),
                "quarkus.tls.key-store.p12.password",
                SelfSigned.PASSWORD));
        Map.of("shop", "shop-*", "colleague", "shop-*", "outsider", "other-*").forEach((key, readable) -> {
            settings.put("sluice.auth.keys." + key + ".secret", secretOf(key));
            settings.put("sluice.auth.keys." + key + ".read", readable);
            settings.put("sluice.auth.keys." + key + ".groups", "*");
        });
        PackagedService replica = PackagedService.launch(PackagedService.QUICK_JVM, settings);
        replicas.add(replica);
        return replica;
    }

    /** Waits until Kafka lists every replica, at an HTTPS address. */
    void awaitAnnounced(Kafka kafka) {
        replicas.forEach(PackagedService::awaitReady);
        String group = applicationId + "-internal-replicas";
        await().atMost(Client.PATIENCE)
                .ignoreExceptions()
                .untilAsserted(() -> assertThat(kafka.admin()
                                .describeConsumerGroups(List.of(group))
                                .all()
                                .get()
                                .get(group)
                                .members())
                        .hasSize((int) replicas.stream()
                                .filter(replica -> replica.process().isAlive())
                                .count())
                        .allMatch(member -> member.clientId().contains("@https://127.0.0.1:")));
    }

    private static String secretOf(String key) {
        return key + "-0123456789abcdef";
    }

    @Override
    public void close() {
        replicas.forEach(PackagedService::close);
    }
}
