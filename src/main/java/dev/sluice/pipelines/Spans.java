package dev.sluice.pipelines;

import com.google.common.primitives.Longs;
import dev.sluice.pipelines.definition.Pipeline;
import dev.sluice.pipelines.definition.Windows;
import dev.sluice.pipelines.store.Answer;
import dev.sluice.pipelines.store.Span;
import dev.sluice.problem.Problem;
import io.quarkus.runtime.configuration.DurationConverter;
import java.time.Instant;
import java.time.OffsetDateTime;
import org.jspecify.annotations.Nullable;

/** Reads a count query's {@code from} and {@code to}, and widens them to whole windows. */
final class Spans {
    private static final long OPEN_END = Long.MAX_VALUE;
    private static final long LATEST = Instant.parse("9999-12-31T23:59:59Z").toEpochMilli();

    private Spans() {}

    /** Null if neither is given, which asks for totals. */
    static @Nullable Span parse(Pipeline pipeline, @Nullable String from, @Nullable String to) {
        if (from == null && to == null) {
            return null;
        }
        Windows windows = pipeline.windows();
        if (windows == null) {
            throw Problem.invalidRequest("from and to need windows, and " + pipeline.setting("window") + " is not set");
        }
        long start = from == null ? 0 : time("from", from);
        long end = to == null ? OPEN_END : time("to", to);
        if (start >= end) {
            throw Problem.invalidRequest("from must be before to");
        }
        return new Span(
                windows.startOf(start),
                to == null ? end : windows.startOf(end - 1) + windows.size().toMillis());
    }

    private static long time(String name, String text) {
        Long millis = Longs.tryParse(text);
        try {
            if (millis == null && text.startsWith("-")) {
                millis = Math.subtractExact(
                        System.currentTimeMillis(),
                        DurationConverter.parseDuration(text.substring(1)).toMillis());
            } else if (millis == null) {
                // An offset's plus sign arrives as a space unless it was escaped.
                millis =
                        OffsetDateTime.parse(text.replace(' ', '+')).toInstant().toEpochMilli();
            }
        } catch (RuntimeException malformed) {
            millis = null;
        }
        if (millis == null || millis < 0 || millis > LATEST) {
            throw Problem.invalidRequest(name
                    + " must be an ISO 8601 instant, epoch milliseconds or a duration before now such as -15m, from 1970 to 9999, not "
                    + Problem.quote(text));
        }
        return millis;
    }

    /** Later than was asked for, if older windows have expired. */
    static @Nullable Instant start(@Nullable Span span, Answer answer) {
        return span == null ? null : Instant.ofEpochMilli(Math.min(Math.max(span.from(), answer.horizon()), span.to()));
    }

    static @Nullable Instant end(@Nullable Span span) {
        return span == null || span.to() == OPEN_END ? null : Instant.ofEpochMilli(span.to());
    }
}
