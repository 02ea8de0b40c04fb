package dev.sluice.pipelines.runtime;

import dev.sluice.pipelines.topology.Progress;
import dev.sluice.pipelines.topology.Progress.Figure;
import java.util.List;
import java.util.function.ToLongFunction;

/**
 * One pipeline's committed figures, over all replicas.
 *
 * @param lag source records not yet processed, and blocks of partial sums not yet added up
 * @param missed source offsets that were deleted before they were processed
 */
public record Figures(long lag, long processed, long missed, Skips skips) {
    /**
     * What was left out.
     *
     * @param empty records without text
     * @param deadLetters records that could not be processed, and totals that the target could not take
     * @param longWords words past the limit
     * @param late records that count in the totals, but came too late for their window
     */
    public record Skips(long empty, long deadLetters, long longWords, long late) {}

    static Figures of(long lag, List<Progress> partitions) {
        ToLongFunction<Figure> sum = figure ->
                partitions.stream().mapToLong(progress -> progress.get(figure)).sum();
        return new Figures(
                lag,
                sum.applyAsLong(Figure.PROCESSED),
                sum.applyAsLong(Figure.MISSED),
                new Skips(
                        sum.applyAsLong(Figure.EMPTY),
                        sum.applyAsLong(Figure.DEAD_LETTERS),
                        sum.applyAsLong(Figure.LONG_WORDS),
                        sum.applyAsLong(Figure.LATE)));
    }
}
