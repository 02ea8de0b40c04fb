package dev.sluice.pipelines.runtime;

import dev.sluice.pipelines.steps.Progress;
import dev.sluice.pipelines.steps.Progress.Statistic;
import java.util.List;
import java.util.function.ToLongFunction;

/**
 * One pipeline's committed statistics, over all replicas.
 *
 * @param lag source records not yet processed, and blocks of partial sums not yet added up
 * @param missed source offsets that were deleted before they were processed
 */
public record Statistics(long lag, long processed, long missed, Skips skips) {
    /**
     * What was left out.
     *
     * @param empty records without text, and tombstones in an aggregate
     * @param deadLetters records that could not be processed, and totals that the target could not take
     * @param longWords words past the limit
     * @param late records that count in the totals, but came too late for their window
     * @param missingField records that {@code where} or a measure left out, for a field that is missing or null
     */
    public record Skips(long empty, long deadLetters, long longWords, long late, long missingField) {}

    static Statistics of(long lag, List<Progress> partitions) {
        ToLongFunction<Statistic> sum = statistic -> partitions.stream()
                .mapToLong(progress -> progress.get(statistic))
                .sum();
        return new Statistics(
                lag,
                sum.applyAsLong(Statistic.PROCESSED),
                sum.applyAsLong(Statistic.MISSED),
                new Skips(
                        sum.applyAsLong(Statistic.EMPTY),
                        sum.applyAsLong(Statistic.DEAD_LETTERS),
                        sum.applyAsLong(Statistic.LONG_WORDS),
                        sum.applyAsLong(Statistic.LATE),
                        sum.applyAsLong(Statistic.MISSING_FIELD)));
    }
}
