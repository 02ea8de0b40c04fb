package dev.sluice.read;

import dev.sluice.memory.Budget;
import io.vertx.core.buffer.Buffer;
import java.util.List;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * Events on their way to a tail's client. They can be given up at any byte, since Kafka still has their records: a
 * client that has stopped in the middle of one later gets the rest from a new read.
 */
final class UnsentChunk {
    /** The rest of an event is kept if it is no longer than this. */
    private static final int NOT_WORTH_A_READ = 2 * 1024;

    private static final int CHECKSUM_STEP = 64 * 1024;

    private final Cursor from;
    private final Budget.Share memory;
    private Buffer bytes;
    private List<Mark> marks;
    private int sent;

    /** Where a record's JSON begins, and where its event ends. What precedes the JSON depends on the other records. */
    record Mark(int partition, long offset, int jsonStart, int end) {}

    /** The last so many bytes of a record's event are still to be sent. The checksum is of all from its JSON on. */
    record Remainder(int partition, long offset, long checksum, int bytes) {}

    /** Where a tail goes on after a cut: with the remainder, if there is one, and then from the cursor. */
    record Rewind(Cursor cursor, @Nullable Remainder remainder) {}

    UnsentChunk(Buffer bytes, List<Mark> marks, Cursor from, Budget.Share memory) {
        this.bytes = bytes;
        this.marks = marks;
        this.from = from;
        this.memory = memory;
    }

    int unsent() {
        return bytes.length() - sent;
    }

    Buffer take(int mostBytes) {
        int start = sent;
        sent += Math.min(mostBytes, unsent());
        return bytes.slice(start, sent);
    }

    /** Gives up its memory, and all but a few bytes of what is not sent yet. Null if it lost no record. */
    @Nullable
    Rewind cut() {
        Rewind rewind = null;
        int keepUntil = bytes.length();
        int eventStart = 0;
        for (Mark mark : marks) {
            if (sent == eventStart) {
                rewind = new Rewind(from, null);
                keepUntil = sent;
                break;
            }
            from.advance(mark.partition(), mark.offset() + 1);
            if (sent < mark.end()) {
                keepUntil = mark.end() - sent <= NOT_WORTH_A_READ ? mark.end() : Math.max(sent, mark.jsonStart());
                int lacking = mark.end() - keepUntil;
                rewind = new Rewind(
                        from,
                        lacking == 0 ? null : new Remainder(mark.partition(), mark.offset(), checksum(mark), lacking));
                break;
            }
            eventStart = mark.end();
        }
        if (!marks.isEmpty()) {
            bytes = Buffer.buffer(bytes.getBytes(sent, keepUntil));
            marks = List.of();
            sent = 0;
            release();
        }
        return rewind;
    }

    /** Passes over what was sent before. False if the first record is not, byte for byte, the one that was begun. */
    boolean skipTo(Remainder remainder) {
        if (marks.isEmpty() || checksum(marks.get(0)) != remainder.checksum()) {
            return false;
        }
        sent = marks.get(0).end() - remainder.bytes();
        return true;
    }

    private long checksum(Mark mark) {
        CRC32 checksum = new CRC32();
        for (int at = mark.jsonStart(); at < mark.end(); at += CHECKSUM_STEP) {
            checksum.update(bytes.getBytes(at, Math.min(mark.end(), at + CHECKSUM_STEP)));
        }
        return checksum.getValue();
    }

    void release() {
        memory.shrinkTo(0);
    }
}
