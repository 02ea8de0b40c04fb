package dev.sluice.memory;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class BudgetTest {
    private final Budget budget = new Budget(100);

    @Test
    void stalledTopicsLeaveRoomForAnother() {
        assertThat(fill("slow")).isEqualTo(50);
        assertThat(fill("slower")).isEqualTo(25);

        assertThat(budget.share("quick").growTo(20, Duration.ZERO)).isCompletedWithValue(true);
    }

    @Test
    void whatIsSetAsideIsNotShared() {
        budget.setAside(40);

        assertThat(fill("t")).isEqualTo(30);
    }

    @Test
    void aLoneRequestMayExceedTheCapacity() {
        assertThat(budget.share("t").growTo(150, Duration.ZERO)).isCompletedWithValue(true);
    }

    @Test
    void aWaitingRequestGetsWhatAnotherReleases() {
        Budget.Share first = budget.share("t");
        first.growTo(50, Duration.ZERO);
        CompletableFuture<Boolean> waiting = budget.share("t").growTo(10, Duration.ofMinutes(1));
        assertThat(waiting).isNotDone();

        first.split(20).shrinkTo(0);

        assertThat(waiting).isCompletedWithValue(true);
        assertThat(budget.used()).isEqualTo(40);
    }

    @Test
    void aRequestThatWaitedInVainHoldsNothing() {
        fill("t");

        assertThat(budget.share("t").growTo(10, Duration.ofMillis(1)).join()).isFalse();

        assertThat(budget.used()).isEqualTo(50);
    }

    private int fill(String topic) {
        int taken = 0;
        while (budget.share(topic).growTo(1, Duration.ZERO).join()) {
            taken++;
        }
        return taken;
    }
}
