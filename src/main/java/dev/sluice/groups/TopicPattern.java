package dev.sluice.groups;

import com.google.common.collect.Maps;
import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** A caller's pattern for whole topic names. RE2 matches in linear time; this class also bounds the pattern's size. */
final class TopicPattern {
    private static final Pattern COUNTED_REPEAT = Pattern.compile("\\{(?:\\d+,)?(\\d{1,4}),?\\}");
    /** Where the estimate, which errs upwards, is so far past the limit that compiling to find out is itself costly. */
    private static final int ESTIMATE_SLACK = 200;

    private final Pattern pattern;
    private Map<String, Boolean> verdicts = Map.of();

    TopicPattern(String text, int maxCost) {
        if (text.length() > maxCost || estimate(text) > (double) maxCost * ESTIMATE_SLACK) {
            throw tooCostly(maxCost);
        }
        try {
            pattern = Pattern.compile(text);
        } catch (PatternSyntaxException malformed) {
            throw Problem.invalidRequest(
                    "The pattern " + Problem.quote(text) + " is not in RE2 syntax: " + malformed.getDescription());
        }
        if (pattern.programSize() > maxCost) {
            throw tooCostly(maxCost);
        }
    }

    /** Only names that the previous call did not have are matched again. */
    Set<String> select(Set<String> names) {
        Map<String, Boolean> earlier = verdicts;
        verdicts = Maps.toMap(
                names, name -> Objects.requireNonNullElseGet(earlier.get(name), () -> pattern.matches(name)));
        return Maps.filterValues(verdicts, matches -> matches).keySet();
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

    private static Problem tooCostly(int maxCost) {
        return new Problem(
                ErrorCode.LIMIT_EXCEEDED,
                "The pattern is too long or repeats too much: sluice.groups.max-pattern-cost is " + maxCost);
    }
}
