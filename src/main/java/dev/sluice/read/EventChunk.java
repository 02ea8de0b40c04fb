package dev.sluice.read;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.sluice.record.JsonBuffer;
import dev.sluice.record.RecordWriter;
import io.vertx.core.buffer.Buffer;
import java.util.function.BiConsumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Server-sent events on their way to one tail. A record's event has the cursor behind it as its id. */
final class EventChunk implements Scan.Sink {
    /** A cursor grows with the partitions; past this many, only a chunk's end has an id. */
    private static final int WIDEST_CURSOR_PER_EVENT = 256;

    private static final byte[] ID = "id: ".getBytes(US_ASCII);
    private static final byte[] DATA = "data: ".getBytes(US_ASCII);

    private static final byte[] NEXT_DATA = "\ndata: ".getBytes(US_ASCII);

    private final BiConsumer<ConsumerRecord<byte[], byte[]>, JsonBuffer> json;
    private final long capacity;
    private final JsonBuffer events = new JsonBuffer(1024);
    private boolean lacksId;

    EventChunk(BiConsumer<ConsumerRecord<byte[], byte[]>, JsonBuffer> json, long capacity) {
        this.json = json;
        this.capacity = capacity;
    }

    /** A record that spans lines gets a data field for each, which the client joins again. */
    static RecordWriter newWriter() {
        return new RecordWriter(NEXT_DATA);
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
        if (lacksId) {
            events.raw(DATA);
        } else {
            events.raw(ID).raw(cursor.spell()).raw(NEXT_DATA);
        }
        json.accept(record, events);
        events.raw('\n').raw('\n');
    }

    @Override
    public boolean isFull() {
        return events.size() >= capacity;
    }

    Buffer finish(Cursor cursor) {
        if (lacksId) {
            events.raw(heartbeat(cursor).getBytes());
        }
        return events.takeBuffer();
    }
}
