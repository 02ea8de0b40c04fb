package dev.sluice.pipelines.topology;

import com.google.common.primitives.Longs;
import dev.sluice.memory.Budget;
import dev.sluice.memory.MemoryAccount;
import dev.sluice.memory.Use;
import dev.sluice.pipelines.definition.StreamsRuntimeConfig;
import jakarta.inject.Singleton;
import org.eclipse.microprofile.config.Config;

/**
 * Divides the pipelines' budget. The stream threads' clients get nearly half, or as much as makes them faster, and the
 * partial sums get the rest.
 */
@Singleton
public class PipelineMemory {
    private static final int MOST_THREADS = 4;
    private static final long MOST_A_THREAD = 48 << 20;
    private static final int SMALLEST_BATCH = 4 << 10;
    private static final int LARGEST_BATCH = 256 << 10;

    private final int threads;
    private final long threadBytes;
    private final SumBudget sums;
    private final Budget largeRecords;

    PipelineMemory(MemoryAccount account, StreamsRuntimeConfig config, Config all) {
        long bytes = account.budget(Use.PIPELINES).capacity();
        threads = all.getOptionalValue("kafka-streams.num.stream.threads", Integer.class)
                .orElseGet(() -> config.threads()
                        .orElse(Math.min(MOST_THREADS, Runtime.getRuntime().availableProcessors())));
        threadBytes = Math.min(MOST_A_THREAD, bytes * 2 / 5 / Math.max(1, threads));
        sums = new SumBudget(bytes - threads * threadBytes);
        largeRecords = account.budget(Use.LARGE_RECORDS);
    }

    public int threads() {
        return threads;
    }

    SumBudget sums() {
        return sums;
    }

    /** A quarter of a thread's part. Its consumer holds a fetch from each broker, and the one that it is taking apart. */
    public int fetchBytes(int brokers) {
        return (int) (threadBytes / 4 / (brokers + 1));
    }

    /** A twelfth. */
    public int restoreFetchBytes(int brokers) {
        return fetchBytes(brokers) / 3;
    }

    /** A twelfth, of records as they are once decompressed. Streams processes all of a poll before the next. */
    long pollBytes() {
        return threadBytes / 12;
    }

    /** A sixth. An open batch takes its full size, however little it holds. */
    public int batchBytes(int partitions) {
        return (int) Longs.constrainToRange(threadBytes / 6 / partitions, SMALLEST_BATCH, LARGEST_BATCH);
    }

    /** The rest, for records that are sent and not yet stored. */
    long inFlightBytes() {
        return threadBytes * 5 / 12;
    }

    /** For a poll that one large record takes far beyond {@link #pollBytes}. */
    Budget.Share newLargeRecordShare() {
        return largeRecords.share("pipelines");
    }
}
