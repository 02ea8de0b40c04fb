package dev.sluice.pipelines.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Longs;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksIterator;
import org.rocksdb.Snapshot;

/** A partition's counts as one commit left them. The snapshot is freed when its maker and all readers are done. */
public final class CommittedCounts {
    private static final byte[] NO_WORD = {};

    private final Database database;
    private final List<Count> topK;
    private final long horizon;
    private final long offset;
    private final Snapshot snapshot;
    private final ReadOptions atSnapshot;
    private final AtomicInteger users = new AtomicInteger(1);

    CommittedCounts(Database database, List<Count> topK, long horizon, long offset) {
        this.offset = offset;
        this.database = database;
        this.topK = topK;
        this.horizon = horizon;
        snapshot = database.rocks().getSnapshot();
        atSnapshot = new ReadOptions().setSnapshot(snapshot);
    }

    /** Of the first block of sums that they do not hold. */
    long offset() {
        return offset;
    }

    /** Empty if these counts were released. */
    public Optional<CountResult> answer(CountQuery query) {
        if (users.getAndUpdate(count -> count == 0 ? 0 : count + 1) == 0) {
            return Optional.empty();
        }
        try {
            return database.whileOpen(
                    () -> new CountResult(query.asksForOneWord() ? lookUp(query) : top(query), horizon));
        } finally {
            release();
        }
    }

    public void release() {
        if (users.decrementAndGet() == 0) {
            database.whileOpen(() -> {
                database.rocks().releaseSnapshot(snapshot);
                return true;
            });
            atSnapshot.close();
        }
    }

    private List<Count> lookUp(CountQuery query) {
        long count = keysOf(query).stream()
                .map(key ->
                        Optional.ofNullable(Database.call(() -> database.rocks().get(atSnapshot, key))))
                .flatMap(Optional::stream)
                .mapToLong(Longs::fromByteArray)
                .sum();
        return List.of(new Count(query.text(), count));
    }

    private List<Count> top(CountQuery query) {
        if (query.range() == null) {
            List<Count> known = topK.stream()
                    .filter(count -> count.word().startsWith(query.text()))
                    .limit(query.top())
                    .toList();
            if (known.size() == query.top() || topK.size() < CountStore.MAX_TOP) {
                return known;
            }
        }
        int wordOffset = query.range() == null ? 0 : CountKeys.WINDOW_PREFIX;
        try (RangeMerge merge = new RangeMerge(wordOffset)) {
            keysOf(query).forEach(prefix -> merge.add(database.rocks().newIterator(atSnapshot), prefix));
            return merge.highest(query.top());
        }
    }

    /** The query's text as a key, or as one for each window of its range that holds anything. */
    private List<byte[]> keysOf(CountQuery query) {
        byte[] text = query.text().getBytes(UTF_8);
        WindowRange range = query.range();
        if (range == null) {
            return List.of(text);
        }
        List<byte[]> keys = new ArrayList<>();
        try (RocksIterator windows = database.rocks().newIterator(atSnapshot)) {
            windows.seek(CountKeys.inWindow(Math.max(range.from(), horizon), NO_WORD));
            while (windows.isValid() && CountKeys.windowOf(windows.key()) < range.to()) {
                long start = CountKeys.windowOf(windows.key());
                keys.add(CountKeys.inWindow(start, text));
                windows.seek(CountKeys.inWindow(start + 1, NO_WORD));
            }
            Database.run(windows::status);
        }
        return keys;
    }
}
