package dev.sluice.read;

import com.google.common.primitives.Longs;
import dev.sluice.problem.Parameters;
import dev.sluice.problem.Problem;
import dev.sluice.problem.Times;
import org.jspecify.annotations.Nullable;

/** Where a read without a cursor begins: the {@code from} parameter. */
sealed interface Start {
    int MOST_FROM_THE_END = 100_000;

    record AtOffset(long offset) implements Start {}

    record AtTime(long millis) implements Start {}

    record BeforeEnd(int records) implements Start {}

    static Start parse(@Nullable String text) {
        if (text == null || text.equalsIgnoreCase("earliest")) {
            return new AtOffset(0);
        }
        if (text.equalsIgnoreCase("latest")) {
            return new BeforeEnd(0);
        }
        Long number = Longs.tryParse(text);
        if (number == null) {
            return new AtTime(Times.parse(text)
                    .orElseThrow(() -> Problem.invalidRequest("from must be earliest, latest, an offset, -N, "
                            + Times.SPELLING + ", not " + Problem.quote(text))));
        }
        if (Times.looksLikeMillis(number)) {
            throw Problem.invalidRequest(
                    "from=" + number + " is too large for an offset. If it is a time, spell it as " + Times.SPELLING);
        }
        return text.startsWith("-")
                ? new BeforeEnd((int) -Parameters.number("from", text, -MOST_FROM_THE_END, Long.MAX_VALUE))
                : new AtOffset(number);
    }
}
