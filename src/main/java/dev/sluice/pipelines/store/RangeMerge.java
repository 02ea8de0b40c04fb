package dev.sluice.pipelines.store;

import com.google.common.collect.AbstractIterator;
import dev.sluice.pipelines.aggregation.Measures;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;
import org.rocksdb.RocksIterator;

/** Walks ranges of keys side by side, in the order of the rows' keys, so that merging windows needs no memory for each row. */
final class RangeMerge extends AbstractIterator<Row> implements AutoCloseable {
    private final Measures measures;
    private final int keyOffset;
    private final List<RocksIterator> iterators = new ArrayList<>();
    private final PriorityQueue<Head> heads = new PriorityQueue<>(Comparator.comparing(Head::row, Row.BY_KEY));

    private record Head(Row row, RocksIterator iterator, byte[] prefix) {}

    /** @param keyOffset where the row's key starts in the store's, which is 0 for totals */
    RangeMerge(Measures measures, int keyOffset) {
        this.measures = measures;
        this.keyOffset = keyOffset;
    }

    /** Adds the keys with a prefix, from one on, and takes the iterator over. */
    void add(RocksIterator iterator, byte[] prefix, byte[] from) {
        iterators.add(iterator);
        iterator.seek(Arrays.compareUnsigned(from, prefix) > 0 ? from : prefix);
        enqueue(iterator, prefix);
    }

    @Override
    protected @Nullable Row computeNext() {
        if (heads.isEmpty()) {
            return endOfData();
        }
        Row first = take();
        if (!isNext(first)) {
            return first;
        }
        @Nullable BigDecimal[] merged = measures.fromStored(first.stored());
        while (isNext(first)) {
            measures.merge(merged, take().stored());
        }
        return new Row(first.key(), measures.toStored(merged));
    }

    private boolean isNext(Row row) {
        return !heads.isEmpty()
                && Arrays.equals(row.key(), heads.element().row().key());
    }

    private Row take() {
        Head head = heads.remove();
        head.iterator().next();
        enqueue(head.iterator(), head.prefix());
        return head.row();
    }

    private void enqueue(RocksIterator iterator, byte[] prefix) {
        if (!iterator.isValid()) {
            Database.run(iterator::status);
            return;
        }
        byte[] key = iterator.key();
        if (RowKeys.startsWith(key, prefix) && (keyOffset > 0 || RowKeys.isTotal(key))) {
            Row row = new Row(Arrays.copyOfRange(key, keyOffset, key.length), iterator.value());
            heads.add(new Head(row, iterator, prefix));
        }
    }

    @Override
    public void close() {
        iterators.forEach(RocksIterator::close);
    }
}
