package dev.sluice.record;

import dev.sluice.problem.Parameters;
import org.jspecify.annotations.Nullable;

/** How much a read or a poll may ask for. */
public final class PageLimits {
    private static final int USUAL_RECORDS = 500;
    public static final int MOST_RECORDS = 10_000;
    private static final int LONGEST_WAIT_MILLIS = 60_000;

    private PageLimits() {}

    public static int records(@Nullable String limit) {
        return Parameters.integer("limit", limit, USUAL_RECORDS, 1, MOST_RECORDS);
    }

    public static int waitMillis(@Nullable String wait) {
        return Parameters.integer("wait", wait, 0, 0, LONGEST_WAIT_MILLIS);
    }
}
