package dev.sluice.pipelines.store;

import dev.sluice.pipelines.aggregation.Measures;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A store's highest totals by each of its measures, so that the usual top query needs no scan. */
final class Rankings {
    /** The rows beyond the longest list take the places of those that fall. */
    private static final int CAPACITY = RowStore.MAX_TOP * 3 / 2;

    private final Measures measures;
    private final Database database;
    private final List<TopK> lists = new ArrayList<>();

    /** Goes on from the lists that the store has saved. */
    Rankings(Measures measures, Database database) {
        this.measures = measures;
        this.database = database;
        for (int measure = 0; measure < measures.list().size(); measure++) {
            byte[] saved = database.read(keyOf(measure));
            TopK list = saved == null ? scan(measure) : new TopK(measures, measure, CAPACITY);
            if (saved != null) {
                list.load(saved, RowStore.MAX_TOP);
            }
            lists.add(list);
        }
    }

    void offer(Row total) {
        if (!lists.isEmpty()) {
            @Nullable BigDecimal[] cells = measures.fromStored(total.stored());
            lists.forEach(list -> list.offer(total, cells));
        }
    }

    /** By measure. One that has run short is first made anew from all rows. */
    List<TopK.Listed> lists() {
        for (int measure = 0; measure < lists.size(); measure++) {
            if (lists.get(measure).isShorterThan(RowStore.MAX_TOP)) {
                lists.set(measure, scan(measure));
            }
        }
        return lists.stream().map(TopK::list).toList();
    }

    void save() {
        for (int measure = 0; measure < lists.size(); measure++) {
            TopK list = lists.get(measure);
            database.write(keyOf(measure), list.isShorterThan(RowStore.MAX_TOP) ? null : list.toBytes());
        }
    }

    private TopK scan(int measure) {
        TopK list = new TopK(measures, measure, CAPACITY);
        try (RangeMerge totals = new RangeMerge(measures, 0)) {
            totals.add(database.rocks().newIterator(), new byte[0], new byte[0]);
            totals.forEachRemaining(list::offer);
        }
        return list;
    }

    private byte[] keyOf(int measure) {
        return RowKeys.topBy(measures.firstCellOf(measure));
    }
}
