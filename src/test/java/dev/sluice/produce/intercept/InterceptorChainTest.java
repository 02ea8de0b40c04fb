package dev.sluice.produce.intercept;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.quarkus.runtime.configuration.ConfigurationException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InterceptorChainTest {
    @ParameterizedTest
    @CsvSource({
        "add-header, add-headers",
        "add-headers, properties.header.",
        "append-suffix, properties.suffix",
        "com.example.Missing, no such class",
        "java.lang.String, not a org.apache.kafka.clients.producer.ProducerInterceptor"
    })
    void aWrongSettingIsNamedWithItsCause(String name, String cause) {
        assertThatThrownBy(() -> InterceptorChain.configure("the.setting", List.of(name), Map.of()))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContainingAll("the.setting", cause);
    }
}
