package dev.sluice.pipelines.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Iterators;
import com.google.common.primitives.Bytes;
import dev.sluice.pipelines.aggregation.Measures;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksIterator;
import org.rocksdb.Snapshot;

/** A partition's rows as one commit left them. The snapshot is freed when its maker and all readers are done. */
public final class CommittedRows {
    private static final byte[] NO_KEY = {};

    private final Database database;
    private final Measures measures;
    private final List<TopK.Listed> highest;
    private final long horizon;
    private final long offset;
    private final Snapshot snapshot;
    private final ReadOptions atSnapshot;
    private final AtomicInteger users = new AtomicInteger(1);

    CommittedRows(Database database, Measures measures, List<TopK.Listed> highest, long horizon, long offset) {
        this.offset = offset;
        this.database = database;
        this.measures = measures;
        this.highest = highest;
        this.horizon = horizon;
        snapshot = database.rocks().getSnapshot();
        atSnapshot = new ReadOptions().setSnapshot(snapshot);
    }

    /** Of the first block of sums that they do not hold. */
    long offset() {
        return offset;
    }

    /** Empty if these rows were released. */
    public Optional<RowResult> answer(RowQuery query) {
        if (users.getAndUpdate(count -> count == 0 ? 0 : count + 1) == 0) {
            return Optional.empty();
        }
        try {
            return database.whileOpen(() -> switch (query.kind()) {
                case KEY -> new RowResult(lookUp(query), false, horizon);
                case SERIES -> new RowResult(series(query), false, horizon);
                case TOP -> top(query);
                case PAGE ->
                    scan(query, rows -> RowResult.page(Iterators.filter(rows, this::exists), query.limit(), horizon));
            });
        } finally {
            release();
        }
    }

    public void release() {
        if (users.decrementAndGet() == 0) {
            database.whileOpen(() -> {
                database.rocks().releaseSnapshot(snapshot);
                return true;
            });
            atSnapshot.close();
        }
    }

    private List<Row> lookUp(RowQuery query) {
        return series(query).stream()
                .reduce((one, other) -> {
                    @Nullable BigDecimal[] merged = measures.fromStored(one.stored());
                    measures.merge(merged, other.stored());
                    return new Row(one.key(), measures.toStored(merged));
                })
                .filter(this::exists)
                .stream()
                .toList();
    }

    /** Of the windows that have the key, or its total alone. */
    private List<Row> series(RowQuery query) {
        byte[] rowKey = query.text().getBytes(UTF_8);
        List<Row> rows = new ArrayList<>();
        for (byte[] start : startsOf(query)) {
            byte[] stored = Database.call(() -> database.rocks().get(atSnapshot, Bytes.concat(start, rowKey)));
            if (stored != null) {
                rows.add(new Row(rowKey, stored, start.length == 0 ? 0 : RowKeys.windowOf(start)));
            }
        }
        return rows;
    }

    private boolean exists(Row row) {
        return !measures.list().isEmpty() || !TableRow.isDeleted(row.stored());
    }

    private RowResult top(RowQuery query) {
        if (query.range() == null) {
            byte[] prefix = query.text().getBytes(UTF_8);
            TopK.Listed listed = highest.get(query.measure());
            List<Row> known = listed.rows().stream()
                    .filter(row -> row.startsWith(prefix))
                    .limit(query.limit())
                    .toList();
            if (known.size() == query.limit() || listed.complete()) {
                return new RowResult(known, false, horizon);
            }
        }
        return scan(query, rows -> RowResult.top(rows, query, measures, horizon));
    }

    private RowResult scan(RowQuery query, Function<Iterator<Row>, RowResult> reader) {
        byte[] prefix = query.text().getBytes(UTF_8);
        byte[] from = query.after() == null ? NO_KEY : (query.after() + '\0').getBytes(UTF_8);
        try (RangeMerge merge = new RangeMerge(measures, query.range() == null ? 0 : RowKeys.WINDOW_PREFIX)) {
            for (byte[] start : startsOf(query)) {
                merge.add(
                        database.rocks().newIterator(atSnapshot),
                        Bytes.concat(start, prefix),
                        Bytes.concat(start, from));
            }
            return reader.apply(merge);
        }
    }

    /** What stands before a row's key: nothing for totals, or the start of each window of the range that holds anything. */
    private List<byte[]> startsOf(RowQuery query) {
        WindowRange range = query.range();
        if (range == null) {
            return List.of(NO_KEY);
        }
        List<byte[]> keys = new ArrayList<>();
        try (RocksIterator windows = database.rocks().newIterator(atSnapshot)) {
            windows.seek(RowKeys.inWindow(Math.max(range.from(), horizon), NO_KEY));
            while (windows.isValid() && RowKeys.windowOf(windows.key()) < range.to()) {
                long start = RowKeys.windowOf(windows.key());
                keys.add(RowKeys.inWindow(start, NO_KEY));
                windows.seek(RowKeys.inWindow(start + 1, NO_KEY));
            }
            Database.run(windows::status);
        }
        return keys;
    }
}
