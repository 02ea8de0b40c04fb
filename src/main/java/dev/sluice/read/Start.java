package dev.sluice.read;

import com.google.common.primitives.Longs;
import dev.sluice.problem.Parameters;
import dev.sluice.problem.Problem;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import org.jspecify.annotations.Nullable;

/** Where a read without a cursor begins: the {@code from} parameter. */
sealed interface Start {
    int MOST_FROM_THE_END = 100_000;

    record AtOffset(long offset) implements Start {}

    record AtTime(Instant time) implements Start {}

    record BeforeEnd(int records) implements Start {}

    static Start parse(@Nullable String text) {
        if (text == null || text.equalsIgnoreCase("earliest")) {
            return new AtOffset(0);
        }
        if (text.equalsIgnoreCase("latest")) {
            return new BeforeEnd(0);
        }
        Long number = Longs.tryParse(text);
        if (number != null) {
            return text.startsWith("-")
                    ? new BeforeEnd((int) -Parameters.number("from", text, -MOST_FROM_THE_END, Long.MAX_VALUE))
                    : new AtOffset(number);
        }
        try {
            // The plus sign of a time zone, left unescaped in a URL, arrives as a space.
            Instant time = Instant.parse(text.replace(' ', '+'));
            return new AtTime(Instant.ofEpochMilli(Math.max(0, time.toEpochMilli())));
        } catch (DateTimeParseException | ArithmeticException malformed) {
            throw Problem.invalidRequest("from must be earliest, latest, an offset, -N, or an instant such as "
                    + "2027-01-31T09:30:00Z, not " + Problem.quote(text));
        }
    }
}
