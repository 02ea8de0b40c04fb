package dev.sluice.pipelines.store;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Longs;
import dev.sluice.pipelines.words.Tally;
import java.io.File;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.function.ObjLongConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.processor.StateStore;
import org.apache.kafka.streams.processor.StateStoreContext;
import org.apache.kafka.streams.processor.internals.InternalProcessorContext;
import org.apache.kafka.streams.processor.internals.RecordBatchingStateRestoreCallback;
import org.apache.kafka.streams.query.Position;
import org.jspecify.annotations.Nullable;
import org.rocksdb.RocksIterator;

/**
 * One partition of a word count, on disk and in a changelog. Streams' own stores would show queries what a
 * transaction has not committed yet, and need a scan for the highest counts.
 */
public final class CountStore implements StateStore {
    /** The longest list of highest counts that can be asked for. */
    public static final int MAX_TOP = 1_000;

    private static final int WRITES_A_BATCH = 1_024;
    private static final byte[] NO_WORD = {};

    private final String name;
    private @Nullable InternalProcessorContext<?, ?> context;
    private @Nullable Database database;
    private Leaders leaders = new Leaders(MAX_TOP);
    private long horizon;
    private int unapplied;

    public CountStore(String name) {
        this.name = name;
    }

    @Override
    public void init(StateStoreContext storeContext, StateStore root) {
        Database opened = new Database(new File(storeContext.stateDir(), name));
        context = (InternalProcessorContext<?, ?>) storeContext;
        database = opened;
        horizon = opened.number(CountKeys.HORIZON);
        leaders = new Leaders(MAX_TOP);
        Optional.ofNullable(Database.call(() -> opened.rocks().get(CountKeys.LEADERS)))
                .ifPresent(leaders::load);
        storeContext.register(root, (RecordBatchingStateRestoreCallback) changes -> {
            changes.forEach(change -> write(change.key(), change.value()));
            opened.apply();
        });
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

    /** The counts as they are now, for any thread. The caller releases them. */
    public CommittedCounts snapshot() {
        return new CommittedCounts(database(), leaders.list(), horizon);
    }

    private void change(byte[] key, byte @Nullable [] value) {
        InternalProcessorContext<?, ?> task = requireNonNull(context);
        task.logChange(
                name,
                Bytes.wrap(key),
                value,
                task.currentSystemTimeMs(),
                new RecordHeaders(),
                Position.emptyPosition());
        write(key, value);
    }

    private void write(byte[] key, byte @Nullable [] value) {
        if (value != null && CountKeys.isTotal(key, 0)) {
            leaders.offer(key, 0, Longs.fromByteArray(value));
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

    @Override
    public void commit(Map<TopicPartition, Long> changelogOffsets) {
        if (database != null) {
            database.write(CountKeys.LEADERS, leaders.toBytes());
            database.flush();
        }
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
