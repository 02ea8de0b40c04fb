package dev.sluice.pipelines.store;

import com.google.common.primitives.Longs;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.PriorityQueue;
import org.rocksdb.RocksIterator;

/** Walks ranges of keys side by side, word by word, so that summing windows needs no memory for each word. */
final class RangeMerge implements AutoCloseable {
    private final int wordOffset;
    private final List<RocksIterator> iterators = new ArrayList<>();
    private final PriorityQueue<Head> heads = new PriorityQueue<>((one, other) -> compareWords(one.key(), other.key()));

    private record Head(byte[] key, RocksIterator iterator, byte[] prefix) {}

    /** @param wordOffset where the word starts in a key */
    RangeMerge(int wordOffset) {
        this.wordOffset = wordOffset;
    }

    /** Adds the keys with a prefix, and takes the iterator over. */
    void add(RocksIterator iterator, byte[] prefix) {
        iterators.add(iterator);
        iterator.seek(prefix);
        enqueue(iterator, prefix);
    }

    List<Count> highest(int top) {
        TopK topK = new TopK(top);
        while (!heads.isEmpty()) {
            byte[] key = heads.element().key();
            long sum = 0;
            do {
                Head head = heads.remove();
                sum += Longs.fromByteArray(head.iterator().value());
                head.iterator().next();
                enqueue(head.iterator(), head.prefix());
            } while (!heads.isEmpty() && compareWords(key, heads.element().key()) == 0);
            topK.offer(key, wordOffset, sum);
        }
        return topK.list();
    }

    private void enqueue(RocksIterator iterator, byte[] prefix) {
        if (!iterator.isValid()) {
            Database.run(iterator::status);
            return;
        }
        byte[] key = iterator.key();
        if (key.length >= prefix.length && Arrays.equals(key, 0, prefix.length, prefix, 0, prefix.length)) {
            heads.add(new Head(key, iterator, prefix));
        }
    }

    private int compareWords(byte[] one, byte[] other) {
        return Arrays.compareUnsigned(one, wordOffset, one.length, other, wordOffset, other.length);
    }

    @Override
    public void close() {
        iterators.forEach(RocksIterator::close);
    }
}
