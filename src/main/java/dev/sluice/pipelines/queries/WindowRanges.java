package dev.sluice.pipelines.queries;

import com.google.common.primitives.Longs;
import dev.sluice.pipelines.definition.Pipeline;
import dev.sluice.pipelines.definition.Windows;
import dev.sluice.pipelines.store.RowResult;
import dev.sluice.pipelines.store.WindowRange;
import dev.sluice.problem.Problem;
import dev.sluice.problem.Times;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads a query's {@code from} and {@code to}, and widens them to whole windows. */
final class WindowRanges {
    static final String FROM =
            "Only the windows that end after this time: an ISO 8601 instant, epoch milliseconds, or a duration before now such as -15m";
    static final String TO = "Only the windows that start before this time";

    private static final long OPEN_END = Long.MAX_VALUE;
    private static final long LATEST = Instant.parse("9999-12-31T23:59:59Z").toEpochMilli();

    private WindowRanges() {}

    /** Null if neither is given, which asks for totals. */
    static @Nullable WindowRange parse(Pipeline pipeline, @Nullable String from, @Nullable String to) {
        if (from == null && to == null) {
            return null;
        }
        Windows windows = pipeline.windows();
        if (windows == null) {
            throw Problem.invalidRequest("from and to need windows, and the " + pipeline + " has no window");
        }
        long start = from == null ? 0 : time("from", from);
        long end = to == null ? OPEN_END : time("to", to);
        if (start >= end) {
            throw Problem.invalidRequest("from must be before to");
        }
        return new WindowRange(
                windows.startOf(start),
                to == null ? end : windows.startOf(end - 1) + windows.size().toMillis());
    }

    private static long time(String name, String text) {
        long millis = Optional.ofNullable(Longs.tryParse(text))
                .orElseGet(() -> Times.parse(text).orElse(-1));
        if (millis < 0 || millis > LATEST) {
            throw Problem.invalidRequest(name + " must be epoch milliseconds, " + Times.SPELLING
                    + ", up to the year 9999, not " + Problem.quote(text));
        }
        return millis;
    }

    /** Later than was asked for, if older windows have expired. */
    static @Nullable Instant start(@Nullable WindowRange range, RowResult answer) {
        return range == null
                ? null
                : Instant.ofEpochMilli(Math.min(Math.max(range.from(), answer.horizon()), range.to()));
    }

    static @Nullable Instant end(@Nullable WindowRange range) {
        return range == null || range.to() == OPEN_END ? null : Instant.ofEpochMilli(range.to());
    }
}
