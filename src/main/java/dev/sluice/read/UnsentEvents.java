package dev.sluice.read;

import io.vertx.core.buffer.Buffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** The chunks that one tail has yet to send, in order. Not thread-safe. */
final class UnsentEvents {
    private final Deque<UnsentChunk> chunks = new ArrayDeque<>();
    private long size;

    long size() {
        return size;
    }

    void add(UnsentChunk chunk) {
        chunks.add(chunk);
        size += chunk.unsent();
    }

    /** A chunk is released only at the call after its last slice, when that has been sent. */
    @Nullable
    Buffer take(int mostBytes) {
        while (!chunks.isEmpty() && chunks.element().unsent() == 0) {
            chunks.remove().release();
        }
        if (chunks.isEmpty()) {
            return null;
        }
        Buffer slice = chunks.element().take(mostBytes);
        size -= slice.length();
        return slice;
    }

    /** Gives up everything from the first record that is not wholly sent. Null if there is none. */
    UnsentChunk.@Nullable Rewind cut() {
        UnsentChunk.Rewind rewind = null;
        size = 0;
        for (Iterator<UnsentChunk> each = chunks.iterator(); each.hasNext(); ) {
            UnsentChunk chunk = each.next();
            if (rewind == null) {
                rewind = chunk.cut();
                size += chunk.unsent();
            } else {
                each.remove();
                chunk.release();
            }
        }
        return rewind;
    }

    void clear() {
        chunks.forEach(UnsentChunk::release);
        chunks.clear();
        size = 0;
    }
}
