package dev.sluice.expressions;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.sluice.problem.Problem;
import java.util.Optional;

/** Compiles callers' patterns. RE2 matches in linear time; this class also bounds a pattern's size. */
public final class Regexes {
    private static final Pattern COUNTED_REPEAT = Pattern.compile("\\{(?:\\d+,)?(\\d{1,4}),?\\}");

    /** Where the estimate, which errs upwards, is so far past the limit that compiling to find out is itself costly. */
    private static final int ESTIMATE_SLACK = 200;

    private Regexes() {}

    /** Empty if its text or its program is larger than this. Throws a problem if it is malformed. */
    public static Optional<Pattern> compile(String text, int maxSize) {
        if (text.length() > maxSize || estimate(text) > (double) maxSize * ESTIMATE_SLACK) {
            return Optional.empty();
        }
        try {
            return Optional.of(Pattern.compile(text)).filter(pattern -> pattern.programSize() <= maxSize);
        } catch (PatternSyntaxException malformed) {
            throw Problem.invalidRequest(
                    "The pattern " + Problem.quote(text) + " is not in RE2 syntax: " + malformed.getDescription());
        }
    }

    /** Compiling writes counted repeats out, so nested ones multiply. Only a group or an empty quote can nest them. */
    private static double estimate(String text) {
        double nested = 1;
        double longestFlat = 1;
        for (Matcher repeat = COUNTED_REPEAT.matcher(text); repeat.find(); ) {
            int count = Math.max(1, Integer.parseInt(repeat.group(1)));
            String before = text.substring(0, repeat.start());
            if (before.endsWith(")") || before.endsWith("\\E")) {
                nested *= count;
            } else {
                longestFlat = Math.max(longestFlat, count);
            }
        }
        return text.length() * nested * longestFlat;
    }
}
