package dev.sluice.pipelines.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.pipelines.aggregation.Measure;
import dev.sluice.pipelines.aggregation.Measures;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class TopKTest {
    private static final Measures SUM = new Measures(List.of(Measure.parse("sum", "sum", "sum(value)")));

    @Test
    void isAlwaysTheStartOfASortOfAllRowsThoughSumsFallAndItIsStored() {
        Random random = new Random(5);
        Map<String, Long> sums = new HashMap<>();
        TopK top = new TopK(SUM, 0, 30);
        int ranShort = 0;
        for (int round = 1; round <= 5_000; round++) {
            String key = "k" + random.nextInt(300);
            top.offer(row(key, sums.merge(key, random.nextLong(-6, 4), Long::sum)));
            if (top.isShorterThan(20)) {
                ranShort++;
                top = new TopK(SUM, 0, 30);
                for (Map.Entry<String, Long> sum : sums.entrySet()) {
                    top.offer(row(sum.getKey(), sum.getValue()));
                }
            } else if (round % 100 == 0) {
                byte[] stored = top.toBytes();
                top = new TopK(SUM, 0, 30);
                top.load(stored, 20);
            }

            List<Row> listed = top.list().rows();
            assertThat(listed.stream().map(row -> row.keyText() + "=" + SUM.fromStored(row.stored())[0]))
                    .hasSizeGreaterThanOrEqualTo(Math.min(20, sums.size()))
                    .isEqualTo(sums.entrySet().stream()
                            .sorted(Map.Entry.<String, Long>comparingByValue()
                                    .reversed()
                                    .thenComparing(Map.Entry.comparingByKey()))
                            .limit(listed.size())
                            .map(String::valueOf)
                            .toList());
        }
        assertThat(ranShort).isPositive();
    }

    private static Row row(String key, long sum) {
        return new Row(key.getBytes(UTF_8), SUM.toStored(new BigDecimal[] {BigDecimal.valueOf(sum)}));
    }
}
