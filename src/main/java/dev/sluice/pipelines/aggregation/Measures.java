package dev.sluice.pipelines.aggregation;

import com.google.common.collect.ImmutableMap;
import dev.sluice.json.JsonBuffer;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A pipeline's measures, and the layout of its rows. A row is an array of cells, in the order of the measures' names, so the
 * order in which they are given changes nothing that is stored.
 */
public final class Measures {
    /** Also a word count's. */
    public static final Measures COUNT = new Measures(List.of(new Measure("count", Measure.Kind.COUNT, null)));

    /** A table's. */
    public static final Measures NONE = new Measures(List.of());

    private final List<Measure> list;
    private final Cell[] cells;
    private final int[] firstCells;

    public Measures(List<Measure> list) {
        this.list = List.copyOf(list);
        firstCells = new int[list.size()];
        List<Cell> all = new ArrayList<>();
        list.stream().sorted(Comparator.comparing(Measure::name)).forEach(measure -> {
            firstCells[list.indexOf(measure)] = all.size();
            all.addAll(measure.kind().cells);
        });
        cells = all.toArray(Cell[]::new);
    }

    /** As they were given. Other methods take an index into this. */
    public List<Measure> list() {
        return list;
    }

    /** Each one's text, by name. */
    public Map<String, String> texts() {
        return list.stream().collect(ImmutableMap.toImmutableMap(Measure::name, Measure::text));
    }

    /** It identifies the measure in what is stored. */
    public int firstCellOf(int measure) {
        return firstCells[measure];
    }

    Cell[] cells() {
        return cells;
    }

    public @Nullable BigDecimal[] newRow() {
        return new BigDecimal[cells.length];
    }

    /** Makes a row hold one record's number for a measure, or none. */
    public void put(@Nullable BigDecimal[] row, int measure, @Nullable BigDecimal number) {
        int first = firstCells[measure];
        for (int cell = first; cell < first + list.get(measure).kind().cells.size(); cell++) {
            row[cell] = number != null && cells[cell] == Cell.COUNT ? BigDecimal.ONE : number;
        }
    }

    /** Null if no record had a number for it. */
    public @Nullable BigDecimal valueOf(@Nullable BigDecimal[] row, int measure) {
        BigDecimal first = row[firstCells[measure]];
        return first == null || list.get(measure).kind() != Measure.Kind.AVG
                ? first
                : first.divide(row[firstCells[measure] + 1], MathContext.DECIMAL128);
    }

    /** Changes the row. */
    public void merge(@Nullable BigDecimal[] row, byte[] stored) {
        ByteBuffer in = ByteBuffer.wrap(stored);
        for (int cell = 0; cell < cells.length; cell++) {
            row[cell] = cells[cell].merge(row[cell], cells[cell].read(in, false));
        }
    }

    public @Nullable BigDecimal[] fromStored(byte[] stored) {
        return read(ByteBuffer.wrap(stored), false);
    }

    public byte[] toStored(@Nullable BigDecimal[] row) {
        ByteBuffer out = ByteBuffer.allocate(mostBytes(row));
        write(row, out, false);
        return Arrays.copyOf(out.array(), out.position());
    }

    public @Nullable BigDecimal[] fromBlock(ByteBuffer block) {
        return read(block, true);
    }

    /** The block must have room for {@link #mostBytes}. */
    public void toBlock(@Nullable BigDecimal[] row, ByteBuffer block) {
        write(row, block, true);
    }

    public static int mostBytes(@Nullable BigDecimal[] row) {
        int bytes = 0;
        for (BigDecimal number : row) {
            bytes += Cell.mostBytes(number);
        }
        return bytes;
    }

    /** An object with each measure. */
    public byte[] toJson(@Nullable BigDecimal[] row) {
        JsonBuffer json = new JsonBuffer(64);
        for (int measure = 0; measure < list.size(); measure++) {
            BigDecimal value = valueOf(row, measure);
            json.raw(measure == 0 ? '{' : ',')
                    .string(list.get(measure).name())
                    .raw(':')
                    .raw(JsonBuffer.ascii(value == null ? "null" : value.toPlainString()));
        }
        return json.raw('}').take();
    }

    private @Nullable BigDecimal[] read(ByteBuffer in, boolean inBlock) {
        @Nullable BigDecimal[] row = newRow();
        for (int cell = 0; cell < cells.length; cell++) {
            row[cell] = cells[cell].read(in, inBlock);
        }
        return row;
    }

    private void write(@Nullable BigDecimal[] row, ByteBuffer out, boolean inBlock) {
        for (int cell = 0; cell < cells.length; cell++) {
            cells[cell].write(row[cell], out, inBlock);
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Measures measures && list.equals(measures.list);
    }

    @Override
    public int hashCode() {
        return list.hashCode();
    }
}
