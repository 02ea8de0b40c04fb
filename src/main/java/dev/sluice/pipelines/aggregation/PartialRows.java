package dev.sluice.pipelines.aggregation;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Rows by key, as far as they have been added up in memory. A decimal's cell holds its digits, and in the lowest byte its
 * scale plus one. The few that do not fit are kept in a list. Not thread-safe.
 */
public final class PartialRows {
    private static final int IN_LIST = 0xff;
    private static final int LISTED_OVERHEAD = 120;

    private final Cell[] cells;
    private final Tally tally;
    private List<BigDecimal> listed = new ArrayList<>();
    private long listedBytes;

    /** Takes a key, lent for the length of the call, and its row. */
    @FunctionalInterface
    public interface Visitor {
        void visit(byte[] bytes, int offset, int length, @Nullable BigDecimal[] row);
    }

    public PartialRows(Measures measures) {
        cells = measures.cells();
        tally = new Tally(cells.length);
    }

    /** Adds one to a row that is only a count. */
    public void count(byte[] key, int offset, int length) {
        int entry = tally.add(key, offset, length);
        tally.set(entry, 0, tally.get(entry, 0) + 1);
    }

    public void add(byte[] key, int offset, int length, @Nullable BigDecimal[] row) {
        int entry = tally.add(key, offset, length);
        for (int cell = 0; cell < cells.length; cell++) {
            BigDecimal number = row[cell];
            if (number != null) {
                long packed = tally.get(entry, cell);
                tally.set(
                        entry,
                        cell,
                        cells[cell] == Cell.COUNT
                                ? packed + number.longValue()
                                : pack(requireNonNull(cells[cell].merge(unpack(packed), number)), packed));
            }
        }
    }

    /** Hands over every row, and forgets them. */
    public void drain(boolean sorted, Visitor visitor) {
        Tally.Visitor unpacking = (bytes, entry, length) -> {
            @Nullable BigDecimal[] row = new BigDecimal[cells.length];
            for (int cell = 0; cell < cells.length; cell++) {
                long packed = tally.get(entry, cell);
                row[cell] = cells[cell] == Cell.COUNT ? BigDecimal.valueOf(packed) : unpack(packed);
            }
            visitor.visit(bytes, entry, length, row);
        };
        if (sorted) {
            tally.drainSorted(unpacking);
        } else {
            tally.drain(unpacking);
        }
        listed = new ArrayList<>();
        listedBytes = 0;
    }

    /** The most heap that its rows need. */
    public long footprint() {
        return tally.footprint() + listedBytes;
    }

    /** Gives back its arrays if it is empty, and they take more than this. */
    public void releaseIfLargerThan(long bytes) {
        tally.releaseIfLargerThan(bytes);
    }

    private long pack(BigDecimal number, long earlier) {
        if ((earlier & IN_LIST) == IN_LIST) {
            listedBytes += Cell.mostBytes(number) - Cell.mostBytes(listed.set((int) (earlier >> Byte.SIZE), number));
            return earlier;
        }
        if (Cell.isShort(number) && number.scale() + 1 < IN_LIST) {
            return (Cell.digitsOf(number) << Byte.SIZE) | (number.scale() + 1);
        }
        listed.add(number);
        listedBytes += LISTED_OVERHEAD + Cell.mostBytes(number);
        return ((listed.size() - 1L) << Byte.SIZE) | IN_LIST;
    }

    private @Nullable BigDecimal unpack(long packed) {
        int mark = (int) (packed & IN_LIST);
        if (mark == IN_LIST) {
            return listed.get((int) (packed >> Byte.SIZE));
        }
        return mark == 0 ? null : BigDecimal.valueOf(packed >> Byte.SIZE, mark - 1);
    }
}
