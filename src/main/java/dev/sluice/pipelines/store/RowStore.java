package dev.sluice.pipelines.store;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.primitives.Longs;
import dev.sluice.internals.Changelog;
import dev.sluice.pipelines.aggregation.Measures;
import java.io.File;
import java.io.IOException;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.streams.errors.ProcessorStateException;
import org.apache.kafka.streams.processor.StateStore;
import org.apache.kafka.streams.processor.StateStoreContext;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;
import org.rocksdb.RocksIterator;

/**
 * One partition of a pipeline's rows, on disk and in a changelog. Streams' own stores would show queries what a
 * transaction has not committed yet, and need a scan for the highest rows.
 *
 * <p>Local state never outlives its transaction. The store keeps its own checkpoint, and deletes it ahead of a transaction's
 * first write. So whenever the process dies, files that hold uncommitted rows hold no checkpoint, and are discarded.
 */
public final class RowStore implements StateStore, Rows {
    /** The longest list of highest rows that can be asked for. */
    public static final int MAX_TOP = 1_000;

    private static final Logger LOG = Logger.getLogger(RowStore.class);
    private static final int WRITES_A_BATCH = 1_024;
    private static final byte[] NO_KEY = {};

    private final String name;
    private final Measures measures;
    private final StoreMemory memory;
    private @Nullable Changelog changelog;
    private @Nullable Database database;
    private @Nullable Rankings rankings;
    private long horizon;
    private int unapplied;
    private @Nullable Long checkpoint;
    private boolean uncommitted;

    public RowStore(String name, Measures measures, StoreMemory memory) {
        this.measures = measures;
        this.name = name;
        this.memory = memory;
    }

    @Override
    public void init(StateStoreContext storeContext, StateStore root) {
        Database opened = openCommitted(new File(storeContext.stateDir(), name));
        database = opened;
        uncommitted = false;
        checkpoint = Optional.ofNullable(opened.read(RowKeys.CHECKPOINT))
                .map(Longs::fromByteArray)
                .orElse(null);
        horizon = Optional.ofNullable(opened.read(RowKeys.HORIZON))
                .map(Longs::fromByteArray)
                .orElse(0L);
        rankings = new Rankings(measures, opened);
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
                if (found.read(RowKeys.CHECKPOINT) != null) {
                    return found;
                }
                found.close();
            } catch (ProcessorStateException damaged) {
                LOG.warnf("The rows in %s cannot be read, and will be restored: %s", directory, damaged.getCause());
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

    /** RocksDB's {@code multiGetAsList} is faster, but gives null after an I/O error, which would start a total again. */
    @Override
    public byte @Nullable [] get(byte[] key) {
        return database().read(key);
    }

    @Override
    public void put(byte[] key, byte[] stored) {
        change(key, stored);
    }

    @Override
    public void apply() {
        database().apply();
    }

    @Override
    public long expireBefore(long start) {
        if (start <= horizon) {
            return horizon;
        }
        try (RocksIterator expired = database().rocks().newIterator()) {
            expired.seek(RowKeys.inWindow(horizon, NO_KEY));
            for (; expired.isValid() && RowKeys.windowOf(expired.key()) < start; expired.next()) {
                change(expired.key(), null);
            }
            Database.run(expired::status);
        }
        change(RowKeys.HORIZON, Longs.toByteArray(start));
        apply();
        return start;
    }

    /** Says that the transaction which made the changes so far has succeeded. */
    public void transactionCommitted() {
        uncommitted = false;
    }

    /** The rows as they are now, for any thread, which hold the sums before this offset. The caller releases them. */
    public CommittedRows snapshot(long offset) {
        return new CommittedRows(database(), measures, requireNonNull(rankings).lists(), horizon, offset);
    }

    private void change(byte[] key, byte @Nullable [] value) {
        uncommitted = true;
        if (checkpoint != null) {
            checkpoint = null;
            database().write(RowKeys.CHECKPOINT, null);
        }
        requireNonNull(changelog).append(key, value);
        write(key, value);
    }

    private void write(byte[] key, byte @Nullable [] value) {
        if (value != null && RowKeys.isTotal(key)) {
            requireNonNull(rankings).offer(new Row(key, value));
        } else if (value != null && Arrays.equals(key, RowKeys.HORIZON)) {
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
            requireNonNull(rankings).save();
            database.write(RowKeys.CHECKPOINT, reached == null ? null : Longs.toByteArray(reached));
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
