package dev.sluice.pipelines.store;

import com.google.common.collect.Iterables;
import dev.sluice.pipelines.aggregation.Measures;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/**
 * What some partitions know of a {@link RowQuery}.
 *
 * @param more whether they have rows behind the last one of a page
 * @param horizon the start of the oldest window that all of them keep
 */
@RegisterForReflection(targets = {RowResult.class, Row.class})
public record RowResult(List<Row> rows, boolean more, long horizon) {
    /** A page ends with the row that takes it past this. */
    public static final int PAGE_BYTES = 1 << 20;

    public static final RowResult NONE = new RowResult(List.of(), false, 0);

    /** As many of the first rows as a page holds. */
    static RowResult page(Iterator<Row> sorted, int limit, long horizon) {
        List<Row> rows = new ArrayList<>();
        for (long bytes = 0; rows.size() < limit && bytes < PAGE_BYTES && sorted.hasNext(); ) {
            Row row = sorted.next();
            rows.add(row);
            bytes += row.key().length + row.stored().length;
        }
        return new RowResult(rows, sorted.hasNext(), horizon);
    }

    static RowResult top(Iterator<Row> rows, RowQuery query, Measures measures, long horizon) {
        TopK highest = new TopK(measures, query.measure(), query.limit());
        rows.forEachRemaining(highest::offer);
        return new RowResult(highest.list().rows(), false, horizon);
    }

    /** With that of other partitions. They share no key, so their first rows hold the first of all. */
    public RowResult merge(RowResult other, RowQuery query, Measures measures) {
        long later = Math.max(horizon, other.horizon);
        if (rows.isEmpty() || other.rows.isEmpty()) {
            return new RowResult(rows.isEmpty() ? other.rows : rows, more || other.more, later);
        }
        if (query.kind() == RowQuery.Kind.TOP) {
            return top(Iterables.concat(rows, other.rows).iterator(), query, measures, later);
        }
        Iterable<Row> sorted = Iterables.mergeSorted(List.of(rows, other.rows), Row.BY_KEY);
        RowResult page = page(
                Iterables.filter(sorted, row -> covers(row) && other.covers(row))
                        .iterator(),
                query.limit(),
                later);
        return new RowResult(page.rows, page.more || more || other.more, later);
    }

    /** Whether it has left out no row before this one. */
    private boolean covers(Row row) {
        return !more || Row.BY_KEY.compare(row, Iterables.getLast(rows)) <= 0;
    }
}
