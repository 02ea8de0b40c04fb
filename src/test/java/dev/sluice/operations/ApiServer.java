package dev.sluice.operations;

import static org.awaitility.Awaitility.await;

import dev.sluice.broker.BrokerSettings;
import dev.sluice.testing.Programs;
import dev.sluice.testing.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPairGenerator;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.UUID;

/** A Kubernetes API server and its etcd, on loopback. It has no nodes, so it checks objects and runs none. */
final class ApiServer implements AutoCloseable {
    private final Path directory = Scratch.directory("kubernetes");
    private final List<String> addresses = BrokerSettings.freeAddresses(3);
    private final String token = UUID.randomUUID().toString();
    private final Process etcd;
    private final Process server;

    ApiServer() throws IOException, GeneralSecurityException {
        Files.writeString(directory.resolve("tokens.csv"), token + ",test,test,system:masters");
        Files.writeString(directory.resolve("kubeconfig"), "");
        Files.writeString(directory.resolve("accounts.key"), signingKey());
        String store = "http://" + addresses.get(0);
        etcd = Programs.serve(
                directory,
                List.of(
                        "etcd",
                        "--listen-client-urls=" + store,
                        "--advertise-client-urls=" + store,
                        "--listen-peer-urls=http://" + addresses.get(1)));
        server = Programs.serve(
                directory,
                List.of(
                        "kube-apiserver",
                        "--etcd-servers=" + store,
                        "--bind-address=127.0.0.1",
                        "--advertise-address=127.0.0.1",
                        "--secure-port=" + addresses.get(2).split(":")[1],
                        "--endpoint-reconciler-type=none",
                        "--cert-dir=.",
                        "--token-auth-file=tokens.csv",
                        "--service-cluster-ip-range=10.0.0.0/24",
                        "--service-account-issuer=test",
                        "--service-account-key-file=accounts.key",
                        "--service-account-signing-key-file=accounts.key"));
        await().atMost(Duration.ofSeconds(90))
                .pollInterval(Duration.ofMillis(500))
                .untilAsserted(() -> kubectl("get", "--raw=/readyz").ok());
    }

    /** Ignores the user's own kubeconfig, and fails on a warning. */
    Programs.Outcome kubectl(String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                "kubectl",
                "--kubeconfig=kubeconfig",
                "--cache-dir=cache",
                "--server=https://" + addresses.get(2),
                "--certificate-authority=apiserver.crt",
                "--token=" + token,
                "--warnings-as-errors"));
        command.addAll(List.of(arguments));
        return Programs.run(directory, command);
    }

    private static String signingKey() throws GeneralSecurityException {
        byte[] key = KeyPairGenerator.getInstance("RSA")
                .generateKeyPair()
                .getPrivate()
                .getEncoded();
        return "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n"
                .formatted("PRIVATE KEY", Base64.getMimeEncoder().encodeToString(key));
    }

    @Override
    public void close() {
        server.destroyForcibly().onExit().join();
        etcd.destroyForcibly().onExit().join();
    }
}
