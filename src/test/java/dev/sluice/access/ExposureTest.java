package dev.sluice.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import io.smallrye.config.PropertiesConfigSource;
import io.smallrye.config.SmallRyeConfig;
import io.smallrye.config.SmallRyeConfigBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExposureTest {
    @ParameterizedTest
    @ValueSource(strings = {"127.0.0.1", "localhost", "::1"})
    void loopbackNeedsNoMode(String host) {
        assertThat(exposure("quarkus.http.host=" + host).mode()).isEqualTo(AccessConfig.Mode.NONE);
    }

    @Test
    void noneCanBeChosenBeyondLoopback() {
        assertThat(exposure("quarkus.http.host=0.0.0.0 sluice.auth.mode=NONE").isLoopback())
                .isFalse();
    }

    @ParameterizedTest
    @CsvSource({
        "quarkus.http.host=0.0.0.0, sluice.auth.mode is not set",
        "quarkus.http.host=::, sluice.auth.mode is not set",
        "sluice.auth.keys.a.secret=x, sluice.auth.mode is not set",
        "sluice.auth.roles.a.read=*, sluice.auth.mode is not set",
        "sluice.auth.mode=keys, sluice.auth.keys.<name>.secret",
        "sluice.auth.mode=keys sluice.auth.keys.a.read=*, sluice.auth.keys.a.secret",
        "sluice.auth.mode=oidc, quarkus.oidc.auth-server-url",
        "sluice.auth.mode=oidc quarkus.oidc.auth-server-url=http://localhost, quarkus.oidc.token.audience"
    })
    void unsafeSettingsAreRefusedByName(String settings, String named) {
        assertThatThrownBy(() -> exposure(settings)).hasMessageContaining(named);
    }

    @Test
    void twoKeysCannotShareASecret() {
        SmallRyeConfig config =
                config("sluice.auth.mode=keys sluice.auth.keys.a.secret=hush sluice.auth.keys.b.secret=hush");
        AccessConfig access = config.getConfigMapping(AccessConfig.class);
        assertThatThrownBy(() -> new KeyAuthentication(access, new Exposure(access, config), null))
                .hasMessageContaining("same secret")
                .hasMessageNotContaining("hush");
    }

    private static Exposure exposure(String settings) {
        SmallRyeConfig config = config(settings);
        return new Exposure(config.getConfigMapping(AccessConfig.class), config);
    }

    private static SmallRyeConfig config(String settings) {
        return new SmallRyeConfigBuilder()
                .withDefaultValue("quarkus.http.host", "127.0.0.1")
                .withSources(new PropertiesConfigSource(
                        Splitter.on(' ').withKeyValueSeparator('=').split(settings), "test", 100))
                .withMapping(AccessConfig.class)
                .build();
    }
}
