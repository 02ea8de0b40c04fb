package dev.sluice.pipelines.store;

import java.util.Comparator;

/** A word and how often it was seen. */
public record Count(String word, long count) {
    /** Highest first, and equal counts by word, so that every replica gives the same list. */
    public static final Comparator<Count> RANKING =
            Comparator.comparingLong(Count::count).reversed().thenComparing(Count::word);
}
