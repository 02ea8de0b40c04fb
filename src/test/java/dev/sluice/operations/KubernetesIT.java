package dev.sluice.operations;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.testing.Installed;
import dev.sluice.testing.Programs;
import dev.sluice.testing.Reply;
import dev.sluice.testing.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The generated manifests, as a real API server takes them into a namespace under the restricted security standard. */
class KubernetesIT {
    private static final Path MANIFESTS =
            Path.of("target", "kubernetes", "kubernetes.yml").toAbsolutePath();

    private static ApiServer cluster;
    private static JsonNode set;

    @BeforeAll
    static void apply() throws IOException, GeneralSecurityException {
        List.of("etcd", "kube-apiserver", "kubectl").forEach(Installed::program);
        cluster = new ApiServer();
        cluster.kubectl("create", "namespace", "strict").ok();
        cluster.kubectl("label", "namespace", "strict", "pod-security.kubernetes.io/warn=restricted")
                .ok();
        cluster.kubectl("apply", "-n", "strict", "--validate=strict", "-f", MANIFESTS.toString())
                .ok();
        set = stored("statefulset");
    }

    @AfterAll
    static void stop() {
        if (cluster != null) {
            cluster.close();
        }
    }

    @Test
    void theServerRefusesAPodThatMayRunAsRoot() throws IOException {
        Programs.Outcome outcome = applyChanged("runAsNonRoot: true", "runAsNonRoot: false");
        assertThat(outcome.status()).isNotZero();
        assertThat(outcome.output()).contains("PodSecurity");
    }

    @Test
    void aLaterReleaseChangesNoFixedField() throws IOException {
        String version = container().path("image").asText().split(":")[1];
        applyChanged(version, "99.0.0").ok();
        applyChanged(io.quarkus.builder.Version.getVersion(), "99.0.0").ok();
    }

    @Test
    void theServiceAndTheDisruptionBudgetSelectThePods() throws IOException {
        assertThat(stored("service").at("/spec/selector"))
                .isEqualTo(stored("poddisruptionbudget").at("/spec/selector/matchLabels"))
                .isEqualTo(set.at("/spec/selector/matchLabels"));
    }

    @Test
    void eachProbeAsksItsOwnQuestion() {
        assertThat(container().at("/startupProbe/httpGet/path").asText()).isEqualTo("/q/health/started");
        assertThat(container().at("/livenessProbe/httpGet/path").asText()).isEqualTo("/q/health/live");
        assertThat(container().at("/readinessProbe/httpGet/path").asText()).isEqualTo("/q/health/ready");
    }

    @Test
    void stateIsKeptOnTheClaimedVolume() {
        String claim = set.at("/spec/volumeClaimTemplates/0/metadata/name").asText();
        assertThat(named(container().path("volumeMounts"), claim).path("mountPath"))
                .isEqualTo(named(container().path("env"), "SLUICE_STATE_DIR").path("value"));
    }

    private static Programs.Outcome applyChanged(String text, String replacement) throws IOException {
        Path changed = Scratch.directory("manifests").resolve("changed.yml");
        Files.writeString(changed, Files.readString(MANIFESTS).replace(text, replacement));
        return cluster.kubectl("apply", "-n", "strict", "--dry-run=server", "-f", changed.toString());
    }

    private static JsonNode stored(String kind) throws IOException {
        return Reply.JSON.readTree(cluster.kubectl("get", "-n", "strict", kind, "sluice", "-o", "json")
                .ok());
    }

    private static JsonNode container() {
        return set.at("/spec/template/spec/containers/0");
    }

    private static JsonNode named(JsonNode list, String name) {
        return list.valueStream()
                .filter(item -> item.path("name").asText().equals(name))
                .findAny()
                .orElseThrow();
    }
}
