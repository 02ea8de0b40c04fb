package dev.sluice.pipelines.store;

import com.google.common.base.Preconditions;
import com.google.common.primitives.Longs;
import dev.sluice.memory.MemoryAccount;
import dev.sluice.pipelines.definition.Pipeline;
import dev.sluice.pipelines.definition.Pipelines;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;
import org.rocksdb.AbstractNativeReference;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.BloomFilter;
import org.rocksdb.IndexType;
import org.rocksdb.LRUCache;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.WriteBufferManager;

/** The memory outside the heap that all of this replica's stores share: one cache, which their write buffers count in. */
@Singleton
public class StoreMemory {
    private static final long SMALLEST_WRITE_BUFFER = 64 << 10;
    private static final long LARGEST_WRITE_BUFFER = 16 << 20;
    private static final int CACHE_SHARD_BITS = 3;
    private static final int WRITE_BUFFERS_IN_FIRST_LEVEL = 16;

    private final long bytes;
    private final IntSupplier stores;
    private @Nullable Shared shared;
    private boolean closed;

    private record Shared(LRUCache cache, WriteBufferManager writeBuffers, BloomFilter filter) {}

    @Inject
    StoreMemory(MemoryAccount account, Pipelines pipelines) {
        this(
                account.storeBytes(),
                () -> pipelines.active().stream()
                        .filter(Pipeline::hasRows)
                        .mapToInt(Pipeline::partitions)
                        .sum());
    }

    /**
     * Write buffers get half, and each store its own part of that. At the common limit RocksDB flushes only the store that
     * is written to, so idle stores would leave a busy one next to nothing.
     */
    public StoreMemory(long bytes, IntSupplier stores) {
        this.bytes = bytes;
        this.stores = stores;
    }

    /** Makes one store's options use this memory, and gives them back. */
    public synchronized Options bound(Options options) {
        Preconditions.checkState(!closed, "The service has stopped");
        if (shared == null) {
            RocksDB.loadLibrary();
            LRUCache cache = new LRUCache(bytes, CACHE_SHARD_BITS, false, 0.5);
            shared = new Shared(cache, new WriteBufferManager(bytes / 2, cache), new BloomFilter());
        }
        long writeBufferBytes = Longs.constrainToRange(
                bytes * 3 / 8 / Math.max(1, stores.getAsInt()), SMALLEST_WRITE_BUFFER, LARGEST_WRITE_BUFFER);
        // Streams refuses its own stores any table config but the one that it has put there.
        BlockBasedTableConfig table = options.tableFormatConfig() instanceof BlockBasedTableConfig given
                ? given
                : new BlockBasedTableConfig();
        return options.setWriteBufferManager(shared.writeBuffers())
                .setWriteBufferSize(writeBufferBytes)
                .setMaxBytesForLevelBase(WRITE_BUFFERS_IN_FIRST_LEVEL * writeBufferBytes)
                .setTableFormatConfig(table.setBlockCache(shared.cache())
                        .setFilterPolicy(shared.filter())
                        .setCacheIndexAndFilterBlocks(true)
                        // Whole, a large file's filter would be read again after each time that it is evicted.
                        .setIndexType(IndexType.kTwoLevelIndexSearch)
                        .setPartitionFilters(true));
    }

    /** A store that is still open keeps the native objects alive. */
    @PreDestroy
    synchronized void close() {
        closed = true;
        if (shared != null) {
            List.of(shared.writeBuffers(), shared.filter(), shared.cache()).forEach(AbstractNativeReference::close);
        }
    }
}
