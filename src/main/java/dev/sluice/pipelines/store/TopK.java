package dev.sluice.pipelines.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;

/** The highest counts of all that were offered. A word's count only rises, so none that drops out is missed later. */
final class TopK {
    private final int capacity;
    private final TreeSet<Count> ranked = new TreeSet<>(Count.RANKING);
    private final Map<String, Count> byWord = new HashMap<>();
    private long floor;

    TopK(int capacity) {
        this.capacity = capacity;
    }

    /** @param key holds the word from {@code offset} on */
    void offer(byte[] key, int offset, long count) {
        if (count >= floor) {
            offer(new Count(new String(key, offset, key.length - offset, UTF_8), count));
        }
    }

    private void offer(Count count) {
        if (ranked.size() == capacity && Count.RANKING.compare(count, ranked.last()) > 0) {
            return;
        }
        Count earlier = byWord.put(count.word(), count);
        if (earlier != null) {
            ranked.remove(earlier);
        }
        ranked.add(count);
        if (ranked.size() > capacity) {
            byWord.remove(requireNonNull(ranked.pollLast()).word());
        }
        floor = ranked.size() == capacity ? ranked.last().count() : 0;
    }

    List<Count> list() {
        return List.copyOf(ranked);
    }

    byte[] toBytes() {
        SumBlock block = new SumBlock();
        for (Count count : ranked) {
            byte[] word = count.word().getBytes(UTF_8);
            block.add(word, 0, word.length, count.count());
        }
        return block.take(0);
    }

    void load(byte[] stored) {
        SumBlock.read(
                stored,
                (bytes, offset, length, sum) -> offer(new Count(new String(bytes, offset, length, UTF_8), sum)));
    }
}
