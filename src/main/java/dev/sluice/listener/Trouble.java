package dev.sluice.listener;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** What holds up one consumer's deliveries. Its delivery thread writes, and health checks read. */
final class Trouble {
    private static final Logger LOG = Logger.getLogger(Trouble.class);

    record Report(String reason, Instant since) {}

    private final String consumer;
    private final Duration longestAttempt;
    private @Nullable Instant attemptBegan;
    private @Nullable Report outage;
    private @Nullable String logged;

    Trouble(String consumer, Duration longestAttempt) {
        this.consumer = consumer;
        this.longestAttempt = longestAttempt;
    }

    synchronized void attemptBegan() {
        attemptBegan = Instant.now();
    }

    synchronized void attemptEnded() {
        attemptBegan = null;
    }

    /** Logs once for each reason, and not for a single failure, such as on a connection that had just been closed. */
    synchronized void failed(String reason) {
        if (outage != null && !reason.equals(logged)) {
            LOG.warnf("%s cannot deliver, and keeps trying: %s", consumer, reason);
            logged = reason;
        }
        outage = new Report(reason, outage == null ? Instant.now() : outage.since());
    }

    synchronized void over() {
        if (logged != null) {
            LOG.infof("%s is no longer held up", consumer);
        }
        outage = null;
        logged = null;
    }

    synchronized Optional<Report> report() {
        if (outage == null
                && attemptBegan != null
                && attemptBegan.plus(longestAttempt).isBefore(Instant.now())) {
            return Optional.of(new Report("The target has not returned", attemptBegan));
        }
        return Optional.ofNullable(outage);
    }
}
