package dev.sluice.read;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.sluice.record.JsonBuffer;
import dev.sluice.record.Lines;
import io.vertx.core.buffer.Buffer;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Server-sent events on their way to one tail. A record's event has the cursor behind it as its id. */
final class EventChunk implements Scan.Sink {
    /** A cursor grows with the partitions; past this many, only a chunk's end has an id. */
    private static final int WIDEST_CURSOR_PER_EVENT = 256;

    private static final byte[] ID = "id: ".getBytes(US_ASCII);
    private static final byte[] DATA = "data: ".getBytes(US_ASCII);

    private final Function<ConsumerRecord<byte[], byte[]>, byte[]> json;
    private final long capacity;
    private final JsonBuffer events = new JsonBuffer(1024);
    private boolean lacksId;

    EventChunk(Function<ConsumerRecord<byte[], byte[]>, byte[]> json, long capacity) {
        this.json = json;
        this.capacity = capacity;
    }

    /** A comment, with an id that keeps the client's place while no record passes. */
    static Buffer heartbeat(Cursor cursor) {
        return Buffer.buffer(": heartbeat\nid: " + cursor + "\n\n");
    }

    static Buffer named(String event, String json) {
        return Buffer.buffer("event: " + event + "\ndata: " + json + "\n\n");
    }

    @Override
    public void add(ConsumerRecord<byte[], byte[]> record, Cursor cursor) {
        lacksId = cursor.width() > WIDEST_CURSOR_PER_EVENT;
        if (!lacksId) {
            events.raw(ID).raw(cursor.spell()).raw('\n');
        }
        byte[] data = json.apply(record);
        // Only white space inside an embedded JSON value can break the line; the client joins the parts again.
        for (int start = 0, end; start < data.length; start = end + 1) {
            end = Lines.end(data, start);
            events.raw(DATA).raw(data, start, end).raw('\n');
        }
        events.raw('\n');
    }

    @Override
    public boolean isFull() {
        return events.size() >= capacity;
    }

    Buffer finish(Cursor cursor) {
        if (lacksId) {
            events.raw(heartbeat(cursor).getBytes());
        }
        return JsonBuffer.wrap(events.take());
    }
}
