package dev.sluice.pipelines.store;

import org.jspecify.annotations.Nullable;

/**
 * What is asked of a pipeline's rows.
 *
 * @param text the key, or for a list the start that its keys share
 * @param limit the most rows of a list
 * @param measure the index of the one that ranks a top list
 * @param after the last key of the page before
 * @param range null asks for totals
 */
public record RowQuery(
        Kind kind,
        String text,
        int limit,
        int measure,
        @Nullable String after,
        @Nullable WindowRange range) {

    /** The first two concern one partition, and the others all. */
    public enum Kind {
        KEY,
        SERIES,
        TOP,
        PAGE
    }

    public static RowQuery key(String key, @Nullable WindowRange range) {
        return new RowQuery(Kind.KEY, key, 1, 0, null, range);
    }

    public static RowQuery series(String key, WindowRange range) {
        return new RowQuery(Kind.SERIES, key, 1, 0, null, range);
    }

    public static RowQuery top(String prefix, int limit, int measure, @Nullable WindowRange range) {
        return new RowQuery(Kind.TOP, prefix, limit, measure, null, range);
    }

    public static RowQuery page(String prefix, int limit, @Nullable String after, @Nullable WindowRange range) {
        return new RowQuery(Kind.PAGE, prefix, limit, 0, after, range);
    }

    public boolean asksForOneKey() {
        return kind == Kind.KEY || kind == Kind.SERIES;
    }
}
