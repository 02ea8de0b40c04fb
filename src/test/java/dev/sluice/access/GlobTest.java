package dev.sluice.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GlobTest {
    @ParameterizedTest
    @CsvSource({
        "*, anything, true",
        "orders, orders, true",
        "orders, orders2, false",
        "orders, Orders, false",
        "orders.*, orders.eu, true",
        "orders.*, orders-eu, false",
        "*-eu, orders-eu-eu, true",
        "log-?, log-1, true",
        "log-?, log-, false"
    })
    void matchesWholeNames(String glob, String topic, boolean expected) {
        assertThat(Glob.of(glob).matches(topic)).isEqualTo(expected);
    }

    @Test
    void agreesWithARegularExpression() {
        Random random = new Random(7);
        for (int round = 0; round < 20_000; round++) {
            String glob = text(random, "ab*?", 1 + random.nextInt(6));
            String topic = text(random, "ab", random.nextInt(8));
            assertThat(Glob.of(glob).matches(topic))
                    .as("%s on %s", glob, topic)
                    .isEqualTo(topic.matches(glob.replace("*", ".*").replace('?', '.')));
        }
    }

    @Test
    void refusesARegularExpression() {
        assertThatThrownBy(() -> Glob.of("orders-(eu|us)")).hasMessageContaining("A topic glob holds");
    }

    private static String text(Random random, String alphabet, int length) {
        return random.ints(length, 0, alphabet.length())
                .mapToObj(index -> alphabet.substring(index, index + 1))
                .collect(Collectors.joining());
    }
}
