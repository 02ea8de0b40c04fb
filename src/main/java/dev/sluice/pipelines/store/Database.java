package dev.sluice.pipelines.store;

import java.io.File;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Supplier;
import org.apache.kafka.streams.errors.ProcessorStateException;
import org.jspecify.annotations.Nullable;
import org.rocksdb.AbstractNativeReference;
import org.rocksdb.CompressionType;
import org.rocksdb.InfoLogLevel;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;

/**
 * One partition's RocksDB. One thread writes; others may read inside {@link #whileOpen}. A crash loses the latest writes,
 * but none without all that came after it. Closing loses none.
 */
final class Database implements AutoCloseable {
    /** The changelog is the write-ahead log. */
    private final WriteOptions unlogged = new WriteOptions().setDisableWAL(true);

    private final WriteBatch batch = new WriteBatch();
    private final ReadWriteLock closing = new ReentrantReadWriteLock();
    private final Options options;
    private final RocksDB rocks;
    private boolean open = true;

    /** A call of RocksDB. */
    interface Call<T> {
        T run() throws RocksDBException;
    }

    /** A call of RocksDB without a result. */
    interface Action {
        void run() throws RocksDBException;
    }

    private Database(Options options, RocksDB rocks) {
        this.options = options;
        this.rocks = rocks;
    }

    /** Creates it if need be. */
    static Database open(File directory, StoreMemory memory) {
        Options options = memory.bound(new Options())
                .setCreateIfMissing(true)
                .setInfoLogLevel(InfoLogLevel.ERROR_LEVEL)
                .setKeepLogFileNum(1)
                .setMaxFileOpeningThreads(1)
                .setCompressionType(CompressionType.LZ4_COMPRESSION)
                .setMemtablePrefixBloomSizeRatio(0.05)
                .setMemtableWholeKeyFiltering(true)
                .setAllowConcurrentMemtableWrite(false);
        try {
            return new Database(options, call(() -> RocksDB.open(options, directory.getPath())));
        } catch (ProcessorStateException failure) {
            options.close();
            throw failure;
        }
    }

    static <T> T call(Call<T> call) {
        try {
            return call.run();
        } catch (RocksDBException failure) {
            throw new ProcessorStateException("The local store failed", failure);
        }
    }

    static void run(Action action) {
        call(() -> {
            action.run();
            return true;
        });
    }

    RocksDB rocks() {
        return rocks;
    }

    /** Null deletes. */
    void write(byte[] key, byte @Nullable [] content) {
        run(() -> {
            if (content == null) {
                batch.delete(key);
            } else {
                batch.put(key, content);
            }
        });
    }

    void apply() {
        run(() -> rocks.write(unlogged, batch));
        batch.clear();
    }

    /** Does not see writes that await {@link #apply}. */
    byte @Nullable [] read(byte[] key) {
        return call(() -> rocks.get(key));
    }

    /** Keeps the native memory from being freed under a reader. Empty once closed. */
    <T> Optional<T> whileOpen(Supplier<T> reader) {
        closing.readLock().lock();
        try {
            return open ? Optional.of(reader.get()) : Optional.empty();
        } finally {
            closing.readLock().unlock();
        }
    }

    @Override
    public void close() {
        closing.writeLock().lock();
        try {
            open = false;
            List.of(rocks, batch, unlogged, options).forEach(AbstractNativeReference::close);
        } finally {
            closing.writeLock().unlock();
        }
    }
}
