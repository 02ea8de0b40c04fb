package dev.sluice.produce.send;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class AdmissionTest {
    private final Admission admission = new Admission(100);

    @Test
    void stalledTopicsLeaveRoomForAnother() {
        assertThat(fill("slow")).isEqualTo(50);
        assertThat(fill("slower")).isEqualTo(25);

        assertThat(admission.share("quick").growTo(20, Duration.ZERO)).isCompletedWithValue(true);
    }

    @Test
    void aLoneRequestMayExceedTheCapacity() {
        assertThat(admission.share("t").growTo(150, Duration.ZERO)).isCompletedWithValue(true);
    }

    @Test
    void aWaitingRequestGetsWhatAnotherReleases() {
        Admission.Share first = admission.share("t");
        first.growTo(50, Duration.ZERO);
        CompletableFuture<Boolean> waiting = admission.share("t").growTo(10, Duration.ofMinutes(1));
        assertThat(waiting).isNotDone();

        first.split(20).shrinkTo(0);

        assertThat(waiting).isCompletedWithValue(true);
        assertThat(admission.used()).isEqualTo(40);
    }

    @Test
    void aRequestThatWaitedInVainHoldsNothing() {
        fill("t");

        assertThat(admission.share("t").growTo(10, Duration.ofMillis(1)).join()).isFalse();

        assertThat(admission.used()).isEqualTo(50);
    }

    private int fill(String topic) {
        int taken = 0;
        while (admission.share(topic).growTo(1, Duration.ZERO).join()) {
            taken++;
        }
        return taken;
    }
}
