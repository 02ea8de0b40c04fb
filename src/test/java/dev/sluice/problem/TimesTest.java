package dev.sluice.problem;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TimesTest {
    @Test
    void anyInstantInAnyZoneReadsBack() {
        Random random = new Random(4);
        for (int round = 0; round < 2_000; round++) {
            long millis = random.nextLong(4_000_000_000_000L);
            String text = Instant.ofEpochMilli(millis)
                    .atOffset(ZoneOffset.ofTotalSeconds(900 * random.nextInt(-48, 56)))
                    .toString();

            assertThat(Times.parse(text)).hasValue(millis);
            assertThat(Times.parse(text.replace('+', ' '))).hasValue(millis);
        }
    }

    @Test
    void aDurationCountsBackFromNowAndStopsAtTheEpoch() {
        long before = System.currentTimeMillis();
        long parsed = Times.parse("-15m").orElseThrow();

        assertThat(parsed + 900_000).isBetween(before, System.currentTimeMillis());
        assertThat(Times.parse("-90000d")).hasValue(0);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "-",
                "- ",
                "-10",
                "15m",
                "-m",
                "1798903000000",
                "2027-01-31",
                "2027-01-31T09:30:00",
                "-99999999999999999999d"
            })
    void otherTextIsNoTime(String text) {
        assertThat(Times.parse(text)).isEmpty();
    }
}
