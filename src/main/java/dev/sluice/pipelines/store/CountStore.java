package dev.sluice.pipelines.store;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.primitives.Longs;
import dev.sluice.internals.Changelog;
import dev.sluice.pipelines.words.Tally;
import java.io.File;
import java.io.IOException;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.ObjLongConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.streams.errors.ProcessorStateException;
import org.apache.kafka.streams.processor.StateStore;
import org.apache.kafka.streams.processor.StateStoreContext;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;
import org.rocksdb.RocksIterator;

/**
 * One partition of a word count, on disk and in a changelog. Streams' own stores would show queries what a
 * transaction has not committed yet, and need a scan for the highest counts.
 *
 * <p>Local state never outlives its transaction. The store keeps its own checkpoint, and deletes it ahead of a transaction's
 * first write. So whenever the process dies, files that hold uncommitted counts hold no checkpoint, and are discarded.
 */
public final class CountStore implements StateStore {
    /** The longest list of highest counts that can be asked for. */
    public static final int MAX_TOP = 1_000;

    private static final Logger LOG = Logger.getLogger(CountStore.class);
    private static final int WRITES_A_BATCH = 1_024;
    private static final byte[] NO_WORD = {};

    private final String name;
    private final StoreMemory memory;
    private @Nullable Changelog changelog;
    private @Nullable Database database;
    private TopK topK = new TopK(MAX_TOP);
    private long horizon;
    private int unapplied;
    private @Nullable Long checkpoint;
    private boolean uncommitted;

    public CountStore(String name, StoreMemory memory) {
        this.name = name;
        this.memory = memory;
    }

    @Override
    public void init(StateStoreContext storeContext, StateStore root) {
        Database opened = openCommitted(new File(storeContext.stateDir(), name));
        database = opened;
        uncommitted = false;
        checkpoint = Optional.ofNullable(opened.read(CountKeys.CHECKPOINT))
                .map(Longs::fromByteArray)
                .orElse(null);
        horizon = opened.number(CountKeys.HORIZON);
        topK = new TopK(MAX_TOP);
        Optional.ofNullable(opened.read(CountKeys.TOP_K)).ifPresent(topK::load);
        changelog = Changelog.register(storeContext, root, changes -> {
            changes.forEach(change -> write(change.key(), change.value()));
            opened.apply();
        });
    }

    /** Empty, unless the files have a checkpoint. */
    private Database openCommitted(File directory) {
        if (directory.exists()) {
            try {
                Database found = Database.open(directory, memory);
                if (found.read(CountKeys.CHECKPOINT) != null) {
                    return found;
                }
                found.close();
            } catch (ProcessorStateException damaged) {
                LOG.warnf("The counts in %s cannot be read, and will be restored: %s", directory, damaged.getCause());
            }
            delete(directory);
        }
        return Database.open(directory, memory);
    }

    private static void delete(File file) {
        try {
            Utils.delete(file);
        } catch (IOException failure) {
            throw new ProcessorStateException("Cannot delete " + file, failure);
        }
    }

    /**
     * Adds the sums, and empties the tally.
     *
     * @param totals is told each word's new total
     */
    public void addAll(Tally sums, ObjLongConsumer<byte[]> totals) {
        sums.drain((bytes, offset, length, sum) -> {
            byte[] key = Arrays.copyOfRange(bytes, offset, offset + length);
            boolean total = CountKeys.isTotal(key, 0);
            if (total || CountKeys.windowOf(key) >= horizon) {
                long count = database().number(key) + sum;
                change(key, Longs.toByteArray(count));
                if (total) {
                    totals.accept(key, count);
                }
            }
        });
        database().apply();
    }

    /** Deletes the windows that start before a time. */
    public void expireBefore(long start) {
        if (start <= horizon) {
            return;
        }
        try (RocksIterator expired = database().rocks().newIterator()) {
            expired.seek(CountKeys.inWindow(horizon, NO_WORD));
            for (; expired.isValid() && CountKeys.windowOf(expired.key()) < start; expired.next()) {
                change(expired.key(), null);
            }
            Database.run(expired::status);
        }
        change(CountKeys.HORIZON, Longs.toByteArray(start));
        database().apply();
    }

    /** Says that the transaction which made the changes so far has succeeded. */
    public void transactionCommitted() {
        uncommitted = false;
    }

    /** The counts as they are now, for any thread, which hold the sums before this offset. The caller releases them. */
    public CommittedCounts snapshot(long offset) {
        return new CommittedCounts(database(), topK.list(), horizon, offset);
    }

    private void change(byte[] key, byte @Nullable [] value) {
        uncommitted = true;
        if (checkpoint != null) {
            checkpoint = null;
            database().write(CountKeys.CHECKPOINT, null);
        }
        requireNonNull(changelog).append(key, value);
        write(key, value);
    }

    private void write(byte[] key, byte @Nullable [] value) {
        if (value != null && CountKeys.isTotal(key, 0)) {
            topK.offer(key, 0, Longs.fromByteArray(value));
        } else if (value != null && Arrays.equals(key, CountKeys.HORIZON)) {
            horizon = Longs.fromByteArray(value);
        }
        database().write(key, value);
        if (++unapplied == WRITES_A_BATCH) {
            database().apply();
            unapplied = 0;
        }
    }

    private Database database() {
        return requireNonNull(database);
    }

    /** Streams calls this when a task stops and while it restores, but also after a transaction that has failed. */
    @Override
    public void commit(Map<TopicPartition, Long> changelogOffsets) {
        Long reached = uncommitted ? null : Iterables.getOnlyElement(changelogOffsets.values(), null);
        if (database != null && !Objects.equals(reached, checkpoint)) {
            database.write(CountKeys.TOP_K, topK.toBytes());
            database.write(CountKeys.CHECKPOINT, reached == null ? null : Longs.toByteArray(reached));
            database.apply();
            checkpoint = reached;
        }
    }

    @Override
    public @Nullable Long committedOffset(TopicPartition partition) {
        return checkpoint;
    }

    @Override
    @SuppressWarnings("deprecation") // It goes when every store must.
    public boolean managesOffsets() {
        return true;
    }

    @Override
    public void close() {
        if (database != null) {
            database.close();
            database = null;
        }
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public boolean persistent() {
        return true;
    }

    @Override
    public boolean isOpen() {
        return database != null;
    }
}
