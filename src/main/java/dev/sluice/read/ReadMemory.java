package dev.sluice.read;

import com.google.common.base.Stopwatch;
import com.google.common.primitives.Longs;
import dev.sluice.cluster.ClusterWatch;
import dev.sluice.cluster.TopicInfo;
import dev.sluice.memory.Budget;
import dev.sluice.memory.MemoryAccount;
import dev.sluice.memory.Use;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The reads' budget. Much of what fills it can be had again from Kafka, so a read that lacks memory has the holders of
 * that give it up.
 */
@Singleton
class ReadMemory {
    /** A consumer's state and metrics for each partition that it is assigned. */
    static final int ASSIGNED_PARTITION_BYTES = 4 * 1024;

    private static final int DESCRIBED_PARTITION_BYTES = 512;
    private static final Duration RECLAIM_EVERY = Duration.ofMillis(20);

    private final MemoryAccount account;
    private final Budget budget;
    private final Set<Holder> holders = ConcurrentHashMap.newKeySet();
    private final AtomicLong inSockets = new AtomicLong();

    interface Holder {
        /** Gives up what it can. The thread holds no lock, and its read has waited so long. */
        void reclaim(Duration waited);
    }

    /**
     * The most that one scan of a topic takes, besides its page.
     *
     * @param brokers how many it fetches from at once
     * @param fetches the part that its reader may still hold afterwards
     * @param large whether it takes turns with the large records of all features
     */
    record Footprint(int brokers, long fetches, long total, boolean large) {}

    ReadMemory(MemoryAccount account) {
        this.account = account;
        this.budget = account.budget(Use.READS);
    }

    long capacity() {
        return budget.capacity();
    }

    /** A reader's {@code fetch.max.bytes}. */
    int fetchBytes() {
        return (int) Longs.constrainToRange(capacity() / 15, 256 << 10, 2 << 20);
    }

    static long largestFetchFromOneBroker(TopicInfo topic, int fetchBytes) {
        return topic.largestFetch(fetchBytes) / leaders(topic);
    }

    private static int leaders(TopicInfo topic) {
        return Math.max(1, topic.layout().nodes().size());
    }

    Footprint footprint(TopicInfo topic) {
        long fetch = largestFetchFromOneBroker(topic, fetchBytes());
        int brokers = (int) Longs.constrainToRange(capacity() / 7 / fetch, 1, leaders(topic));
        long fetches = brokers * fetch
                + (long) Math.min(topic.partitions(), Rounds.MOST_PARTITIONS) * ASSIGNED_PARTITION_BYTES
                + (long) topic.partitions() * DESCRIBED_PARTITION_BYTES;
        // The JDK reads a fetch through a direct buffer of its size, and Kafka copies a record out of it.
        long total = fetches + fetch + largestFetchFromOneBroker(topic, 0);
        return new Footprint(
                brokers, fetches, total, !account.budgetFor(Use.READS, total).equals(budget));
    }

    /** The holder is a topic, or a phrase for what belongs to none. */
    Budget.Share share(String holder) {
        return budget.share(holder);
    }

    /** For memory that is taken already. */
    Budget.Share charge(String holder, long bytes) {
        Budget.Share share = share(holder);
        share.overdrawTo(bytes);
        return share;
    }

    static boolean tryGrow(Budget.Share share, long bytes) {
        return share.growTo(bytes, Duration.ZERO).join();
    }

    /** Whether reading ahead would take memory from nobody. */
    boolean isRoomy() {
        return budget.used() <= capacity() / 2;
    }

    /** Blocks, and in the end throws a 429. The caller is one more holder while it waits. */
    Budget.Share reserve(String topic, long bytes, Holder caller) {
        Budget.Share share = account.budgetFor(Use.READS, bytes).share(topic);
        Stopwatch waiting = Stopwatch.createStarted();
        while (!share.growTo(bytes, RECLAIM_EVERY).join()) {
            Duration waited = waiting.elapsed();
            if (waited.compareTo(ClusterWatch.FAILOVER_TIME) > 0) {
                throw account.exhausted(bytes > capacity() / 2 ? Use.LARGE_RECORDS : Use.READS, "Other calls' records");
            }
            caller.reclaim(waited);
            holders.forEach(holder -> holder.reclaim(waited));
        }
        return share;
    }

    void add(Holder holder) {
        holders.add(holder);
    }

    void remove(Holder holder) {
        holders.remove(holder);
    }

    /** How much to give a socket at once. What it does not take cannot be reclaimed, so slices shrink as those add up. */
    int sliceBytes() {
        return (int) Longs.constrainToRange((capacity() / 8 - inSockets.get()) / 8, 4 << 10, 256 << 10);
    }

    /** Charges a slice that waits in a direct buffer. Run the result when the socket has taken it. */
    Runnable waitsForSocket(int bytes) {
        inSockets.addAndGet(bytes);
        Budget.Share share = charge("full sockets", bytes);
        return () -> {
            inSockets.addAndGet(-bytes);
            share.shrinkTo(0);
        };
    }
}
