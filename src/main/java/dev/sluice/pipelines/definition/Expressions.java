package dev.sluice.pipelines.definition;

import dev.sluice.expressions.Expression;
import dev.sluice.pipelines.aggregation.Measures;
import org.jspecify.annotations.Nullable;

/**
 * What a pipeline works out for each record. Each is null where it is not set.
 *
 * @param time the record's event time
 */
public record Expressions(
        @Nullable Expression where,
        @Nullable Expression time,
        Reshaping reshaping,
        @Nullable Expression groupBy,
        Measures measures) {}
