package dev.sluice.read;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.json.JsonBuffer;
import dev.sluice.memory.Budget;
import dev.sluice.record.RecordWriter;
import io.vertx.core.buffer.Buffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Writes server-sent events for one tail. A record's event has the cursor behind it as its id. */
final class EventChunk implements Scan.Sink {
    /** A cursor grows with the partitions; past this many, only a chunk's end has an id. */
    private static final int WIDEST_CURSOR_PER_EVENT = 256;

    private static final int MARK_BYTES = 40;

    private static final byte[] ID = "id: ".getBytes(US_ASCII);
    private static final byte[] DATA = "data: ".getBytes(US_ASCII);

    private static final byte[] NEXT_DATA = "\ndata: ".getBytes(US_ASCII);

    private final BiConsumer<ConsumerRecord<byte[], byte[]>, JsonBuffer> json;
    private final long capacity;
    private final JsonBuffer events = new JsonBuffer(1024);
    private final List<UnsentChunk.Mark> marks = new ArrayList<>();
    private boolean lacksId;
    private long missed;

    EventChunk(BiConsumer<ConsumerRecord<byte[], byte[]>, JsonBuffer> json, long capacity) {
        this.json = json;
        this.capacity = capacity;
    }

    /** A record that spans lines gets a data field for each, which the client joins again. */
    static RecordWriter newWriter() {
        return new RecordWriter(NEXT_DATA);
    }

    /** A comment, with an id that keeps the client's place while no record passes. */
    static String heartbeat(Cursor cursor) {
        return ": heartbeat\nid: " + cursor + "\n\n";
    }

    @Override
    public void add(ConsumerRecord<byte[], byte[]> record, Cursor cursor) {
        lacksId = cursor.width() > WIDEST_CURSOR_PER_EVENT;
        if (lacksId) {
            events.raw(DATA);
        } else {
            events.raw(ID).raw(cursor.spell()).raw(NEXT_DATA);
        }
        int jsonStart = events.size();
        json.accept(record, events);
        events.raw('\n').raw('\n');
        marks.add(new UnsentChunk.Mark(record.partition(), record.offset(), jsonStart, events.size()));
    }

    @Override
    public void missed(long offsets) {
        missed += offsets;
    }

    /** No record follows the news of a gap, which would be told twice if the record had to be read again. */
    @Override
    public boolean isFull() {
        return events.size() >= capacity || missed > 0;
    }

    @Override
    public long size() {
        return events.size() + (long) MARK_BYTES * marks.size();
    }

    @Override
    public void clear() {
        var unused = events.takeBuffer();
        marks.clear();
        lacksId = false;
        missed = 0;
    }

    /** The chunk leads from one cursor to the other. It takes the first, and the memory, for its own. */
    UnsentChunk finish(Cursor from, Cursor to, Budget.Share memory) {
        if (missed > 0) {
            events.raw(("event: missed\ndata: {\"missed\":" + missed + "}\n\n").getBytes(UTF_8));
        }
        if (lacksId || missed > 0) {
            events.raw(heartbeat(to).getBytes(UTF_8));
        }
        Buffer bytes = events.takeBuffer();
        return new UnsentChunk(bytes, marks, from, memory);
    }
}
