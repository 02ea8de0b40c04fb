package dev.sluice.pipelines.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class TopKTest {
    @Test
    void equalsASortOfAllCountsAlsoAfterBeingStored() {
        Random random = new Random(5);
        Map<String, Long> counts = new HashMap<>();
        TopK leaders = new TopK(20);
        for (int round = 1; round <= 5_000; round++) {
            String word = "w" + random.nextInt(300);
            leaders.offer(word.getBytes(UTF_8), 0, counts.merge(word, 1L + random.nextInt(2), Long::sum));
            if (round % 100 == 0) {
                byte[] stored = leaders.toBytes();
                leaders = new TopK(20);
                leaders.load(stored);
            }

            assertThat(leaders.list())
                    .isEqualTo(counts.entrySet().stream()
                            .map(count -> new Count(count.getKey(), count.getValue()))
                            .sorted(Count.RANKING)
                            .limit(20)
                            .toList());
        }
    }
}
