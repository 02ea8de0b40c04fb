package dev.sluice.pipelines.aggregation;

import com.google.common.base.Enums;
import com.google.common.collect.ImmutableList;
import dev.sluice.expressions.Expression;
import dev.sluice.problem.Parameters;
import dev.sluice.problem.Problem;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One of the numbers that an aggregate gives for each row.
 *
 * @param argument null for a count of all records
 */
public record Measure(String name, Kind kind, @Nullable Expression argument) {
    private static final Pattern CALL = Pattern.compile("(\\s*([a-zA-Z]+)\\s*\\()(.*)\\)\\s*", Pattern.DOTALL);

    /** The function, with the cells that it keeps. */
    public enum Kind {
        COUNT(Cell.COUNT),
        SUM(Cell.SUM),
        MIN(Cell.MIN),
        MAX(Cell.MAX),
        AVG(Cell.SUM, Cell.COUNT);

        final ImmutableList<Cell> cells;

        Kind(Cell... cells) {
            this.cells = ImmutableList.copyOf(cells);
        }
    }

    /** Throws a problem that names the setting. */
    public static Measure parse(String name, String setting, String text) {
        Matcher call = CALL.matcher(text);
        Optional<Kind> kind = call.matches()
                ? Enums.getIfPresent(Kind.class, call.group(2).toUpperCase(Locale.ROOT))
                        .toJavaUtil()
                : Optional.empty();
        boolean bare = kind.isPresent() && call.group(3).strip().matches("\\*?");
        if (kind.isEmpty() || (bare && kind.get() != Kind.COUNT)) {
            throw Problem.invalidRequest(setting + " must be count(), count(x), sum(x), min(x), max(x) or avg(x), not "
                    + Problem.quote(text));
        }
        // Blanks stand for the function, so that a mistake's line and column are those of the whole text.
        String argument = call.group(1).replaceAll("\\S", " ") + call.group(3);
        return new Measure(name, kind.get(), bare ? null : Expression.of(setting, argument));
    }

    /** Without its name. */
    public String text() {
        return Parameters.spelling(kind) + "(" + (argument == null ? "" : argument.text()) + ")";
    }
}
