package dev.sluice.record;

import static dev.sluice.record.JsonBuffer.ascii;

import com.google.common.base.Joiner;
import com.google.common.base.Utf8;
import java.util.Base64;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/**
 * Writes records as JSON in the read format, straight from their bytes. It never fails on a record: one that does not
 * fit its format is written as base64, with an {@code error}. Not thread-safe.
 */
public final class RecordWriter {
    private static final byte[] PAGE = ascii("{\"records\":[");
    private static final byte[] OFFSET = ascii(",\"offset\":");
    private static final byte[] TIMESTAMP = ascii(",\"timestamp\":");
    private static final byte[] KEY = ascii(",\"key\":");
    private static final byte[] KEY_IN_BASE64 = ascii(",\"keyEncoding\":\"base64\"");
    private static final byte[] VALUE = ascii(",\"value\":");
    private static final byte[] VALUE_IN_BASE64 = ascii(",\"valueEncoding\":\"base64\"");
    private static final byte[] HEADERS = ascii(",\"headers\":[");
    private static final byte[] HEADER = ascii("{\"key\":");
    private static final byte[] HEADER_IN_BASE64 = ascii(",\"encoding\":\"base64\"");
    private static final byte[] ERROR = ascii(",\"error\":");
    private static final byte[] NULL = ascii("null");

    private final JsonBuffer json = new JsonBuffer(1024);
    private String topic = "";
    private byte[] opening = {};

    private RecordWriter() {}

    /** Starts {@code {"records":[...]}}; {@link #finish} ends it. */
    public static RecordWriter page() {
        RecordWriter writer = new RecordWriter();
        writer.json.raw(PAGE);
        return writer;
    }

    /** For {@link #render}. */
    public static RecordWriter singles() {
        return new RecordWriter();
    }

    public static byte[] single(ConsumerRecord<byte[], byte[]> record, Formats formats) {
        return singles().render(record, formats);
    }

    /** One record by itself. */
    public byte[] render(ConsumerRecord<byte[], byte[]> record, Formats formats) {
        write(record, formats);
        return json.take();
    }

    public void add(ConsumerRecord<byte[], byte[]> record, Formats formats) {
        if (json.size() > PAGE.length) {
            json.raw(',');
        }
        write(record, formats);
    }

    /** The bytes written so far. */
    public int size() {
        return json.size();
    }

    /** Ends a page, with further members after {@code records}: strings, numbers and booleans. */
    public byte[] finish(Map<String, ?> members) {
        json.raw(']');
        members.forEach((name, value) -> {
            json.raw(',').string(name).raw(':');
            if (value instanceof String text) {
                json.string(text);
            } else {
                json.raw(ascii(String.valueOf(value)));
            }
        });
        return json.raw('}').take();
    }

    private void write(ConsumerRecord<byte[], byte[]> record, Formats formats) {
        if (!topic.equals(record.topic())) {
            topic = record.topic();
            opening = ascii("{\"topic\":\"" + topic + "\",\"partition\":");
        }
        json.raw(opening)
                .number(record.partition())
                .raw(OFFSET)
                .number(record.offset())
                .raw(TIMESTAMP);
        if (record.timestamp() < 0) {
            json.raw(NULL);
        } else {
            json.number(record.timestamp());
        }
        String keyError = write(Side.KEY, record.key(), formats.key());
        String valueError = write(Side.VALUE, record.value(), formats.value());
        writeHeaders(record.headers().toArray());
        if (keyError != null || valueError != null) {
            json.raw(ERROR).string(Joiner.on(". ").skipNulls().join(keyError, valueError));
        }
        json.raw('}');
    }

    /** Returns why the bytes do not fit the format, if they do not. */
    private @Nullable String write(Side side, byte @Nullable [] stored, Format format) {
        json.raw(side == Side.KEY ? KEY : VALUE);
        byte[] base64Mark = side == Side.KEY ? KEY_IN_BASE64 : VALUE_IN_BASE64;
        try {
            write(stored, format, base64Mark);
            return null;
        } catch (Misfit misfit) {
            write(stored, BasicFormat.BINARY, base64Mark);
            return misfit.describe(side);
        }
    }

    private void writeHeaders(Header[] headers) {
        json.raw(HEADERS);
        for (int index = 0; index < headers.length; index++) {
            if (index > 0) {
                json.raw(',');
            }
            json.raw(HEADER).string(headers[index].key()).raw(VALUE);
            byte[] value = headers[index].value();
            write(
                    value,
                    value != null && Utf8.isWellFormed(value) ? BasicFormat.STRING : BasicFormat.BINARY,
                    HEADER_IN_BASE64);
            json.raw('}');
        }
        json.raw(']');
    }

    private void write(byte @Nullable [] stored, Format format, byte[] base64Mark) {
        if (stored == null) {
            json.raw(NULL);
            return;
        }
        Format.Shown shown = format.show(stored);
        switch (shown.kind()) {
            case TEXT -> json.string(shown.bytes());
            case JSON -> json.raw(shown.bytes());
            case BASE64 ->
                json.raw('"')
                        .raw(Base64.getEncoder().encode(shown.bytes()))
                        .raw('"')
                        .raw(base64Mark);
        }
    }
}
