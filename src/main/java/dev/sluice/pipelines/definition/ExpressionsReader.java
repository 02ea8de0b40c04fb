package dev.sluice.pipelines.definition;

import com.fasterxml.jackson.core.JsonPointer;
import dev.sluice.expressions.Expression;
import dev.sluice.pipelines.aggregation.Measure;
import dev.sluice.pipelines.aggregation.Measures;
import dev.sluice.problem.Problem;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Compiles one pipeline's {@link Expressions}, or throws a {@link Problem} that names the wrong setting. */
record ExpressionsReader(PipelineSettings given) {
    private static final int MOST_MEASURES = 20;
    private static final int MOST_EDITS = 100;

    Expressions read(Pipeline.Type type) {
        return new Expressions(
                given.text("where")
                        .map(text -> Expression.condition(given.spelling("where"), text))
                        .orElse(null),
                expression("time"),
                reshaping(),
                groupBy(),
                switch (type) {
                    case AGGREGATE -> given.has("measures") ? measures() : Measures.COUNT;
                    case WORD_COUNT -> Measures.COUNT;
                    case PIPE, LINE_SPLIT, TABLE -> Measures.NONE;
                });
    }

    private @Nullable Expression expression(String setting) {
        return given.text(setting)
                .map(text -> Expression.of(given.spelling(setting), text))
                .orElse(null);
    }

    /** A list of expressions is the expression of that list. */
    private @Nullable Expression groupBy() {
        return given.isList("group-by")
                ? Expression.of(
                        given.spelling("group-by"), given.texts("group-by").toString())
                : expression("group-by");
    }

    private Reshaping reshaping() {
        Map<String, String> texts = given.textsByName("set");
        List<String> removals = given.texts("remove");
        if (texts.size() + removals.size() > MOST_EDITS) {
            throw given.wrong("set", "and remove may have at most " + MOST_EDITS + " pointers together");
        }
        Map<JsonPointer, Expression> set = new LinkedHashMap<>();
        texts.forEach((pointer, text) -> set.put(
                pointer.isEmpty() ? JsonPointer.empty() : given.pointer("set", pointer),
                Expression.of(given.spelling("set") + "." + Problem.quote(pointer), text)));
        Reshaping reshaping = new Reshaping(
                expression("key"),
                set,
                removals.stream()
                        .distinct()
                        .map(pointer -> given.pointer("remove", pointer))
                        .toList());
        try {
            var unused = reshaping.newEditor(expression -> () -> new byte[0]);
        } catch (Problem overlap) {
            throw overlap.at(given.spelling("set") + " and remove");
        }
        return reshaping;
    }

    private Measures measures() {
        Map<String, String> texts = given.textsByName("measures");
        if (texts.isEmpty() || texts.size() > MOST_MEASURES) {
            throw given.wrong("measures", "must have from 1 to " + MOST_MEASURES + " measures");
        }
        List<Measure> measures = new ArrayList<>();
        texts.forEach((name, text) -> {
            if (!name.matches("[\\p{L}\\p{N}_. -]{1,64}")) {
                throw given.wrong(
                        "measures",
                        "must have names of 1 to 64 letters, digits, spaces, '.', '-' and '_', not "
                                + Problem.quote(name));
            }
            measures.add(Measure.parse(name, given.spelling("measures") + "." + name, text));
        });
        return new Measures(measures);
    }
}
