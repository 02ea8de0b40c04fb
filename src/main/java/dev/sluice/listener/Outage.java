package dev.sluice.listener;

import java.time.Duration;

/** A target cannot take any records just now. The reason shows in the log and in health, so it holds no secret. */
public final class Outage extends Exception {
    private static final long serialVersionUID = 1;

    private final String reason;
    private final Duration retryAfter;

    public Outage(String reason) {
        this(reason, Duration.ZERO);
    }

    /** @param retryAfter the least time to wait */
    public Outage(String reason, Duration retryAfter) {
        super(reason, null, false, false);
        this.reason = reason;
        this.retryAfter = retryAfter;
    }

    String reason() {
        return reason;
    }

    Duration retryAfter() {
        return retryAfter;
    }
}
