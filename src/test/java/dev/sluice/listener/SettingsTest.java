package dev.sluice.listener;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import dev.sluice.cluster.DeploymentConfig;
import dev.sluice.cluster.InternalNames;
import io.quarkus.runtime.configuration.ConfigurationException;
import io.smallrye.config.SmallRyeConfig;
import io.smallrye.config.SmallRyeConfigBuilder;
import io.vertx.core.http.RequestOptions;
import java.lang.reflect.Constructor;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            topics=a pattern=b              | topics excludes sluice.listener.pattern
            target=log                      | target needs sluice.listener.topics
            pattern=a(                      | not a regular expression
            topics=a/b                      | is not a topic name
            topics=app-dead-letters         | would feed itself
            topics=a dead-letter-topic=__x  | names an internal topic
            topics=a group=app              | a group that Sluice uses itself
            topics=a concurrency=0          | concurrency must be at least 1
            topics=a batch-records=0        | batch-records must be at least 1
            """)
    void refuses(String settings, String words) {
        assertThatThrownBy(() -> subscription(settings))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining(words);
    }

    @Test
    void isOffUnlessThereIsSomethingToRead() {
        assertThat(subscription("concurrency=2").isOn()).isFalse();
        assertThat(subscription("topics=a target=log enabled=false").isOn()).isFalse();
        assertThat(subscription("fallback-pattern=a.*").isOn()).isTrue();
    }

    @Test
    void topicsReplaceTheFallbackPattern() {
        assertThat(subscription("fallback-pattern=a.* topics=b,c").asChannelAttributes())
                .isEqualTo(Map.of("topics", "b,c", "group.id", "app-listener"));
    }

    @ParameterizedTest
    @CsvSource({
        "http://my_service/in,      my_service,  80,   false, /in",
        "HTTPS://example.com?a=%20, example.com, 443,  true,  /?a=%20",
        "https://u:p@example.com:8443, example.com, 8443, true, /"
    })
    void readsAWebhookAddress(String url, String host, int port, boolean tls, String path) {
        assertThat(WebhookAddress.parse(url, Map.of()).newRequest())
                .extracting(
                        RequestOptions::getHost, RequestOptions::getPort, RequestOptions::isSsl, RequestOptions::getURI)
                .containsExactly(host, port, tls, path);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"http:///secret", "http://host/a secret", "http://host:secret/", "http://host:99999/secret"})
    void refusesAMalformedAddressWithoutShowingIt(String url) {
        assertThatThrownBy(() -> WebhookAddress.parse(url, Map.of()))
                .isInstanceOf(ConfigurationException.class)
                .hasNoCause()
                .hasMessageNotContaining("secret");
    }

    @Test
    void refusesAHeaderWithALineBreakWithoutShowingIt() {
        assertThatThrownBy(() -> WebhookAddress.parse("http://host", Map.of("X-Key", "secret\nmore")))
                .hasMessageContaining("headers.X-Key")
                .hasMessageNotContaining("secret");
    }

    private static Subscription subscription(String settings) {
        SmallRyeConfigBuilder builder = new SmallRyeConfigBuilder()
                .addDiscoveredConverters()
                .withMapping(ListenerConfig.class)
                .withMapping(DeploymentConfig.class)
                .withDefaultValues(Map.of("sluice.application-id", "app", "sluice.state-dir", "state"));
        Splitter.on(' ')
                .withKeyValueSeparator('=')
                .split(settings)
                .forEach((name, value) -> builder.withDefaultValue("sluice.listener." + name, value));
        SmallRyeConfig config = builder.build();
        DeploymentConfig deployment = config.getConfigMapping(DeploymentConfig.class);
        return new Subscription(config.getConfigMapping(ListenerConfig.class), deployment, internalNames(deployment));
    }

    private static InternalNames internalNames(DeploymentConfig deployment) {
        try {
            Constructor<InternalNames> injected = InternalNames.class.getDeclaredConstructor(DeploymentConfig.class);
            injected.setAccessible(true);
            return injected.newInstance(deployment);
        } catch (ReflectiveOperationException failure) {
            throw new LinkageError("InternalNames has another constructor", failure);
        }
    }
}
