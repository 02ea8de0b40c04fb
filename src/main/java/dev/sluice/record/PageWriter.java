package dev.sluice.record;

import static dev.sluice.json.JsonBuffer.ascii;

import dev.sluice.json.JsonBuffer;
import io.vertx.core.buffer.Buffer;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Writes {@code {"records":[...]}}. Not thread-safe. */
public final class PageWriter {
    private static final byte[] START = ascii("{\"records\":[");

    private final JsonBuffer json = new JsonBuffer(1024).raw(START);
    private final RecordWriter records = new RecordWriter();

    public void add(ConsumerRecord<byte[], byte[]> record, Formats formats) {
        records.write(record, formats, separated());
    }

    /** With more members than a record has. */
    public void add(ConsumerRecord<byte[], byte[]> record, Formats formats, Map<String, Object> members) {
        separated().raw(RecordWriter.with(records.render(record, formats), members));
    }

    /** Adds records that are JSON already, with commas between them. */
    public void add(byte[] written, int from, int to) {
        separated().raw(written, from, to);
    }

    private JsonBuffer separated() {
        return json.size() > START.length ? json.raw(',') : json;
    }

    /** The bytes written so far. */
    public int size() {
        return json.size();
    }

    /** Ends the page, with further members after {@code records}: strings, numbers and booleans. */
    public Buffer finish(Map<String, ?> members) {
        json.raw(']');
        members.forEach((name, value) -> {
            json.raw(',').string(name).raw(':');
            if (value instanceof String text) {
                json.string(text);
            } else {
                json.raw(ascii(String.valueOf(value)));
            }
        });
        return json.raw('}').takeBuffer();
    }
}
