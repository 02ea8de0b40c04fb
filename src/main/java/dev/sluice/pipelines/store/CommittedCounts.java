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
    private final List<Count> leaders;
    private final long horizon;
    private final Snapshot snapshot;
    private final ReadOptions atSnapshot;
    private final AtomicInteger users = new AtomicInteger(1);

    CommittedCounts(Database database, List<Count> leaders, long horizon) {
        this.database = database;
        this.leaders = leaders;
        this.horizon = horizon;
        snapshot = database.rocks().getSnapshot();
        atSnapshot = new ReadOptions().setSnapshot(snapshot);
    }

    /** Empty if these counts were released. */
    public Optional<Answer> answer(Question question) {
        if (users.getAndUpdate(count -> count == 0 ? 0 : count + 1) == 0) {
            return Optional.empty();
        }
        try {
            return database.whileOpen(
                    () -> new Answer(question.asksForOneWord() ? lookUp(question) : top(question), horizon));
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

    private List<Count> lookUp(Question question) {
        long count = keysOf(question).stream()
                .map(key ->
                        Optional.ofNullable(Database.call(() -> database.rocks().get(atSnapshot, key))))
                .flatMap(Optional::stream)
                .mapToLong(Longs::fromByteArray)
                .sum();
        return List.of(new Count(question.text(), count));
    }

    private List<Count> top(Question question) {
        if (question.span() == null) {
            List<Count> known = leaders.stream()
                    .filter(count -> count.word().startsWith(question.text()))
                    .limit(question.top())
                    .toList();
            if (known.size() == question.top() || leaders.size() < CountStore.MAX_TOP) {
                return known;
            }
        }
        int wordOffset = question.span() == null ? 0 : CountKeys.WINDOW_PREFIX;
        try (RangeMerge merge = new RangeMerge(wordOffset)) {
            keysOf(question).forEach(prefix -> merge.add(database.rocks().newIterator(atSnapshot), prefix));
            return merge.highest(question.top());
        }
    }

    /** The question's text as a key, or as one for each window of its span that holds anything. */
    private List<byte[]> keysOf(Question question) {
        byte[] text = question.text().getBytes(UTF_8);
        Span span = question.span();
        if (span == null) {
            return List.of(text);
        }
        List<byte[]> keys = new ArrayList<>();
        try (RocksIterator windows = database.rocks().newIterator(atSnapshot)) {
            windows.seek(CountKeys.inWindow(Math.max(span.from(), horizon), NO_WORD));
            while (windows.isValid() && CountKeys.windowOf(windows.key()) < span.to()) {
                long start = CountKeys.windowOf(windows.key());
                keys.add(CountKeys.inWindow(start, text));
                windows.seek(CountKeys.inWindow(start + 1, NO_WORD));
            }
            Database.run(windows::status);
        }
        return keys;
    }
}
