package dev.sluice.legacy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Brokers;
import dev.sluice.testing.PackagedService;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SettingsCheckIT {
    @Test
    void oldAndMisspeltKeysStopTheStart() {
        String log = PackagedService.refusal(Map.of(
                "kafka.bootstrap.servers", Brokers.sharedAddress(),
                "kafka.request.required.acks", "1",
                "kafka.ssl.keystore.pasword", "hunter2"));
        assertThat(log)
                .contains("kafka.request.required.acks is a Kafka 0.8 key. Today it is acks.")
                .contains("kafka.ssl.keystore.pasword looks like a misspelling of ssl.keystore.password.")
                .doesNotContain("hunter2");
    }
}
