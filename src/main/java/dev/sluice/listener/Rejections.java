package dev.sluice.listener;

import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Tells a target that rejects everything, which is a fault of its own, from one that rejects a bad record now and then. */
@Singleton
class Rejections {
    private static final int MOST_IN_A_ROW = 4;

    private boolean hasAccepted;
    private long inARow;
    private @Nullable Instant since;

    synchronized void accepted() {
        hasAccepted = true;
        inARow = 0;
        since = null;
    }

    synchronized void deadLettered() {
        if (inARow++ == 0) {
            since = Instant.now();
        }
    }

    /** The target's own words are left out, since they may quote a record. */
    synchronized Optional<Trouble.Report> report() {
        return Optional.ofNullable(since)
                .filter(first -> !hasAccepted || inARow > MOST_IN_A_ROW)
                .map(first -> new Trouble.Report(
                        "The target has rejected all of the last " + inARow + " records. Their dead letters say why",
                        first));
    }
}
