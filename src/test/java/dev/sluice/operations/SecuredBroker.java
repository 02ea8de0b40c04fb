package dev.sluice.operations;

import static org.awaitility.Awaitility.await;

import com.google.common.util.concurrent.Futures;
import dev.sluice.broker.BrokerSettings;
import dev.sluice.broker.LocalBroker;
import dev.sluice.testing.Brokers;
import dev.sluice.testing.Kafka;
import dev.sluice.testing.SelfSigned;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.clients.admin.ScramCredentialInfo;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.UserScramCredentialUpsertion;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.security.scram.ScramLoginModule;

/**
 * A broker with ACLs and two listeners. The service is told only of the one that needs TLS and SCRAM; the other is for
 * the test's own client, which may do anything.
 */
public final class SecuredBroker implements AutoCloseable {
    public static final String PASSWORD = "scram-" + UUID.randomUUID();
    private static final String USER = "sluice";

    private final SelfSigned certificate = new SelfSigned("ip:127.0.0.1");
    private final String address = BrokerSettings.freeAddresses(1).get(0);
    private final LocalBroker broker;
    private final Kafka kafka;

    public SecuredBroker() throws IOException {
        this(Map.of());
    }

    public SecuredBroker(Map<String, String> overrides) throws IOException {
        BrokerSettings plain = Brokers.clean().with(overrides);
        broker = LocalBroker.start(plain.with(Map.of(
                "listeners", plain.properties().get("listeners") + ",SECURE://" + address,
                "listener.security.protocol.map", "PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,SECURE:SASL_SSL",
                "sasl.enabled.mechanisms", "SCRAM-SHA-512",
                "listener.name.secure.scram-sha-512.sasl.jaas.config", ScramLoginModule.class.getName() + " required;",
                "ssl.keystore.type", "PKCS12",
                "ssl.keystore.location", certificate.store().toString(),
                "ssl.keystore.password", SelfSigned.PASSWORD,
                "authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
                "super.users", "User:ANONYMOUS")));
        kafka = new Kafka(broker.address());
        var credential = new ScramCredentialInfo(ScramMechanism.SCRAM_SHA_512, 4096);
        Futures.getUnchecked(kafka.admin()
                .alterUserScramCredentials(List.of(new UserScramCredentialUpsertion(USER, credential, PASSWORD)))
                .all());
    }

    public Kafka kafka() {
        return kafka;
    }

    /** All that the service is told, as docs/security.md has it. */
    public Map<String, String> clientSettings() {
        return Map.of(
                "kafka.bootstrap.servers",
                address,
                "kafka.security.protocol",
                "SASL_SSL",
                "kafka.sasl.mechanism",
                "SCRAM-SHA-512",
                "kafka.sasl.jaas.config",
                "%s required username=\"%s\" password=\"%s\";"
                        .formatted(ScramLoginModule.class.getName(), USER, PASSWORD),
                "kafka.ssl.truststore.type",
                "PEM",
                "kafka.ssl.truststore.location",
                certificate.pem().toString());
    }

    /** The rules of docs/security.md, for the topics and groups of a {@link Tour}. */
    public void allowWhatIsDocumented() {
        for (ResourceType type : List.of(ResourceType.TOPIC, ResourceType.GROUP)) {
            allow(type, "sluice", AclOperation.ALL);
            allow(type, Tour.PREFIX, AclOperation.ALL);
        }
        allow(ResourceType.TRANSACTIONAL_ID, "sluice", AclOperation.WRITE);
    }

    /** Lets the service do these with everything whose name starts with the prefix. */
    void allow(ResourceType type, String prefix, AclOperation... operations) {
        ResourcePattern resources = new ResourcePattern(type, prefix, PatternType.PREFIXED);
        List<AclBinding> rules = Arrays.stream(operations)
                .map(operation -> new AclBinding(
                        resources, new AccessControlEntry("User:" + USER, "*", operation, AclPermissionType.ALLOW)))
                .toList();
        Futures.getUnchecked(kafka.admin().createAcls(rules).all());
        await().until(() -> rules.stream()
                .noneMatch(rule -> Futures.getUnchecked(
                                kafka.admin().describeAcls(rule.toFilter()).values())
                        .isEmpty()));
    }

    @Override
    public void close() {
        kafka.close();
        broker.kill();
    }
}
