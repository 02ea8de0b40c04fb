package dev.sluice.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class MemoryAccountTest {
    private static final long HEAP = 256 << 20;

    @Test
    void theBudgetsAddUpToLessThanAnyHeapWhicheverAreFixed() {
        Random random = new Random(5);
        for (int round = 0; round < 1_000; round++) {
            long heap = random.nextLong(64 << 20, 32L << 30);
            Map<Use, Long> fixed = new HashMap<>();
            random.ints(random.nextInt(3), 0, Use.values().length)
                    .forEach(use -> fixed.put(Use.values()[use], random.nextLong(heap / 4)));

            Map<Use, Long> budgets = MemoryAccount.divide(heap, fixed);

            assertThat(budgets).containsAllEntriesOf(fixed).hasSize(Use.values().length);
            assertThat(budgets.values().stream().mapToLong(Long::longValue).sum())
                    .isLessThanOrEqualTo(heap * 4 / 5);
        }
    }

    @Test
    void aFixedBudgetThatLeavesTooLittleIsRefusedByName() {
        assertThatThrownBy(() -> MemoryAccount.divide(HEAP, Map.of(Use.WRITES, 200L << 20)))
                .hasMessageContainingAll("sluice.writes.memory", "256 MB", "-Xmx");
    }
}
