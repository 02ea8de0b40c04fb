package dev.sluice.pipelines.clients;

import com.google.common.primitives.Longs;
import dev.sluice.memory.Budget;

/**
 * What each stream thread of one application has for its clients.
 *
 * @param largeRecords for a poll that one large record takes far beyond {@link #pollBytes}
 */
public record ThreadMemory(int threads, long bytes, Budget largeRecords) {
    private static final int SMALLEST_BATCH = 4 << 10;
    private static final int LARGEST_BATCH = 256 << 10;

    /** A quarter. Its consumer holds a fetch from each broker, and the one that it is taking apart. */
    public int fetchBytes(int brokers) {
        return (int) (bytes / 4 / (brokers + 1));
    }

    /** A twelfth. */
    public int restoreFetchBytes(int brokers) {
        return fetchBytes(brokers) / 3;
    }

    /** A twelfth, of records as they are once decompressed. Streams processes all of a poll before the next. */
    long pollBytes() {
        return bytes / 12;
    }

    /** A sixth. An open batch takes its full size, however little it holds. */
    public int batchBytes(int partitions) {
        return (int) Longs.constrainToRange(bytes / 6 / partitions, SMALLEST_BATCH, LARGEST_BATCH);
    }

    /** The rest, for records that are sent and not yet stored. */
    long inFlightBytes() {
        return bytes * 5 / 12;
    }
}
