package dev.sluice.pipelines.aggregation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class TallyTest {
    @Test
    void equalsAMapThroughGrowingAndShrinking() {
        Random random = new Random(3);
        Tally tally = new Tally(2);
        for (int distinct : List.of(10, 50_000, 0, 3, 3, 20_000)) {
            Map<String, Long> expected = new HashMap<>();
            for (int round = 0; round < distinct * 3; round++) {
                int id = random.nextInt(distinct);
                String key = id == 2
                        ? "é".repeat(20_000)
                        : List.of("", "é", "/products/").get(id % 3) + Integer.toString(id, 36);
                byte[] padded = ("<" + key + ">").getBytes(UTF_8);
                long amount = random.nextLong(1L << 40);
                assertThat(tally.contains(padded, 1, padded.length - 2)).isEqualTo(expected.containsKey(key));
                int entry = tally.add(padded, 1, padded.length - 2);
                tally.set(entry, 1, tally.get(entry, 1) + amount);
                expected.merge(key, amount, Long::sum);
            }

            Map<String, Long> drained = new LinkedHashMap<>();
            Tally.Visitor visitor = (bytes, offset, length) -> assertThat(
                            drained.put(new String(bytes, offset, length, UTF_8), tally.get(offset, 1)))
                    .isNull();
            if (distinct == 50_000) {
                tally.drainSorted(visitor);
                assertThat(List.copyOf(drained.keySet())).isSorted();
            } else {
                tally.drain(visitor);
            }

            assertThat(drained).isEqualTo(expected);
            assertThat(tally.isEmpty()).isTrue();
        }
    }
}
