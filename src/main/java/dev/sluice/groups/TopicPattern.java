package dev.sluice.groups;

import com.google.common.collect.Maps;
import com.google.re2j.Pattern;
import dev.sluice.expressions.Regexes;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** A caller's pattern for whole topic names. */
final class TopicPattern {
    private final Pattern pattern;
    private Map<String, Boolean> verdicts = Map.of();

    TopicPattern(String text, int maxCost) {
        pattern = Regexes.compile(text, maxCost).orElseThrow(() -> tooCostly(maxCost));
    }

    /** Only names that the previous call did not have are matched again. */
    Set<String> select(Set<String> names) {
        Map<String, Boolean> earlier = verdicts;
        verdicts = Maps.toMap(
                names, name -> Objects.requireNonNullElseGet(earlier.get(name), () -> pattern.matches(name)));
        return Maps.filterValues(verdicts, matches -> matches).keySet();
    }

    private static Problem tooCostly(int maxCost) {
        return new Problem(
                ErrorCode.LIMIT_EXCEEDED,
                "The pattern is too long or repeats too much: sluice.groups.max-pattern-cost is " + maxCost);
    }
}
