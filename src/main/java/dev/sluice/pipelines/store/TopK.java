package dev.sluice.pipelines.store;

import static java.util.Objects.requireNonNull;

import dev.sluice.pipelines.aggregation.Measures;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * The rows that rank highest by one measure. Every row that it does not hold ranks behind its floor. A row that falls behind
 * the floor leaves, so the list may run short, but it is never wrong.
 */
final class TopK {
    /** Highest first, and equal ones by key, so that every replica gives the same list. */
    private static final Comparator<Ranked> RANKING =
            Comparator.comparing(Ranked::value, Comparator.reverseOrder()).thenComparing(Ranked::row, Row.BY_KEY);

    private final Measures measures;
    private final int measure;
    private final int capacity;
    private final TreeSet<Ranked> ranked = new TreeSet<>(RANKING);
    private final Map<Bytes, Ranked> byKey = new HashMap<>();

    /** Null while it holds every row. */
    private @Nullable Ranked floor;

    private record Ranked(BigDecimal value, Row row) {}

    /** A list that does not change, and whether there are no other rows. */
    record Listed(List<Row> rows, boolean complete) {}

    TopK(Measures measures, int measure, int capacity) {
        this.measures = measures;
        this.measure = measure;
        this.capacity = capacity;
    }

    void offer(Row row) {
        offer(row, measures.fromStored(row.stored()));
    }

    /** The row takes the place of any with its key. One without a value for the measure has no rank. */
    void offer(Row row, @Nullable BigDecimal[] cells) {
        Bytes key = Bytes.wrap(row.key());
        Ranked earlier = byKey.remove(key);
        if (earlier != null) {
            ranked.remove(earlier);
        }
        BigDecimal value = measures.valueOf(cells, measure);
        Ranked offered = value == null ? null : new Ranked(value, row);
        if (offered == null || (floor != null && RANKING.compare(offered, floor) > 0)) {
            return;
        }
        ranked.add(offered);
        byKey.put(key, offered);
        if (ranked.size() > capacity) {
            byKey.remove(Bytes.wrap(requireNonNull(ranked.pollLast()).row().key()));
            floor = ranked.last();
        }
    }

    /** Whether there may be rows that belong among the first so many, and are not here. */
    boolean isShorterThan(int rows) {
        return floor != null && ranked.size() < rows;
    }

    Listed list() {
        return new Listed(ranked.stream().map(Ranked::row).toList(), floor == null);
    }

    byte[] toBytes() {
        RowBlock block = new RowBlock();
        for (Row row : list().rows()) {
            @Nullable BigDecimal[] cells = measures.fromStored(row.stored());
            measures.toBlock(cells, block.add(row.key(), 0, row.key().length, Measures.mostBytes(cells)));
        }
        return block.toBytes(0);
    }

    /** Takes the bytes of a list that was not shorter than this. So if it has fewer rows, they are all there are. */
    void load(byte[] stored, int fullLength) {
        RowBlock.read(
                stored,
                (bytes, offset, length, block) -> offer(new Row(
                        Arrays.copyOfRange(bytes, offset, offset + length),
                        measures.toStored(measures.fromBlock(block)))));
        floor = ranked.size() < fullLength ? null : ranked.last();
    }
}
