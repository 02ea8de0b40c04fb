package dev.sluice.problem;

import io.quarkus.runtime.configuration.DurationConverter;
import java.time.DateTimeException;
import java.time.OffsetDateTime;
import java.util.OptionalLong;

/** The one way in which calls spell a time. */
public final class Times {
    /** For messages. */
    public static final String SPELLING =
            "an ISO 8601 time such as 2027-01-31T09:30:00Z, or a duration before now such as -15m";

    /** As epoch milliseconds, 1973. No log has had so many records. */
    private static final long EARLIEST_LIKELY_MILLIS = 100_000_000_000L;

    private Times() {}

    /** Epoch milliseconds, and none for other text. To Kafka a negative time means "latest" and the like, so it is 0. */
    public static OptionalLong parse(String text) {
        try {
            long millis = text.matches("-(?!\\d+$)\\w\\S*")
                    ? Math.subtractExact(
                            System.currentTimeMillis(),
                            DurationConverter.parseDuration(text.substring(1))
                                    .abs()
                                    .toMillis())
                    // An offset's plus sign arrives as a space unless it was escaped.
                    : OffsetDateTime.parse(text.replace(' ', '+')).toInstant().toEpochMilli();
            return OptionalLong.of(Math.max(0, millis));
        } catch (DateTimeException | IllegalArgumentException | ArithmeticException malformed) {
            return OptionalLong.empty();
        }
    }

    /** Whether a number that was given as an offset was more likely meant as a time. */
    public static boolean looksLikeMillis(long number) {
        return number >= EARLIEST_LIKELY_MILLIS;
    }
}
