package dev.sluice.record;

import static dev.sluice.json.JsonBuffer.ascii;

import com.google.common.base.Joiner;
import com.google.common.primitives.Bytes;
import dev.sluice.json.ByteScan;
import dev.sluice.json.JsonBuffer;
import io.vertx.core.json.JsonObject;
import java.util.Arrays;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * Writes records as JSON in the read format, straight from their bytes. One that does not fit its format is written
 * as base64, with an {@code error}. Only a format's outage is thrown, and leaves half a record. Not thread-safe.
 */
public final class RecordWriter {
    private static final byte[] TIMESTAMP = ascii(",\"timestamp\":");
    private static final byte[] KEY = ascii(",\"key\":");
    private static final byte[] NO_KEY = ascii(",\"key\":null,\"value\":");
    private static final byte[] KEY_IN_BASE64 = ascii(",\"keyEncoding\":\"base64\"");
    private static final byte[] VALUE = ascii(",\"value\":");
    private static final byte[] VALUE_IN_BASE64 = ascii(",\"valueEncoding\":\"base64\"");
    private static final byte[] HEADERS = ascii(",\"headers\":[");
    private static final byte[] NO_HEADERS = ascii(",\"headers\":[]");
    private static final byte[] HEADER = ascii("{\"key\":");
    private static final byte[] HEADER_IN_BASE64 = ascii(",\"encoding\":\"base64\"");
    private static final byte[] ERROR = ascii(",\"error\":");
    private static final byte[] NULL = ascii("null");

    private final JsonBuffer scratch = new JsonBuffer(128);
    private final byte @Nullable [] lineBreak;

    // Records come in runs that share a partition, and often a millisecond.
    private String topic = "";
    private int partition;
    private byte[] opening = {};
    private long timestamp = Long.MIN_VALUE;
    private byte[] timestampMember = {};

    public RecordWriter() {
        this(null);
    }

    /** @param lineBreak stands for each line feed and carriage return, which only white space in embedded JSON can hold */
    public RecordWriter(byte @Nullable [] lineBreak) {
        this.lineBreak = lineBreak;
    }

    /** One record by itself. */
    public byte[] render(ConsumerRecord<byte[], byte[]> record, Formats formats) {
        try {
            write(record, formats, scratch);
            return scratch.take();
        } finally {
            scratch.clear();
        }
    }

    /** A record that is not stored, and so has no partition or offset. */
    public byte[] render(ProducerRecord<byte[], byte[]> record, Formats formats) {
        scratch.raw(ascii("{\"topic\":")).string(record.topic()).raw(TIMESTAMP).number(record.timestamp());
        writeContents(record.key(), record.value(), record.headers(), formats, scratch);
        return scratch.take();
    }

    /** A rendered record with more members. */
    public static byte[] with(byte[] rendered, Map<String, Object> members) {
        byte[] more = new JsonObject(members).toBuffer().getBytes();
        more[0] = ',';
        return Bytes.concat(Arrays.copyOf(rendered, rendered.length - 1), more);
    }

    private void prepareFor(ConsumerRecord<byte[], byte[]> record) {
        if (partition != record.partition() || !topic.equals(record.topic())) {
            topic = record.topic();
            partition = record.partition();
            opening = ascii("{\"topic\":\"" + topic + "\",\"partition\":" + partition + ",\"offset\":");
        }
        if (timestamp != record.timestamp()) {
            timestamp = record.timestamp();
            scratch.raw(TIMESTAMP);
            timestampMember = (timestamp < 0 ? scratch.raw(NULL) : scratch.number(timestamp)).take();
        }
    }

    public void write(ConsumerRecord<byte[], byte[]> record, Formats formats, JsonBuffer json) {
        prepareFor(record);
        json.raw(opening).number(record.offset()).raw(timestampMember);
        writeContents(record.key(), record.value(), record.headers(), formats, json);
    }

    private void writeContents(
            byte @Nullable [] key, byte @Nullable [] value, Headers headers, Formats formats, JsonBuffer json) {
        String keyError = null;
        if (key == null) {
            json.raw(NO_KEY);
        } else {
            keyError = write(Side.KEY, key, formats.key(), headers, json.raw(KEY));
            json.raw(VALUE);
        }
        String valueError = write(Side.VALUE, value, formats.value(), headers, json);
        writeHeaders(headers, json);
        if (keyError != null || valueError != null) {
            json.raw(ERROR).string(Joiner.on(". ").skipNulls().join(keyError, valueError));
        }
        json.raw('}');
    }

    /** Returns why the bytes do not fit the format, if they do not. */
    private @Nullable String write(
            Side side, byte @Nullable [] stored, Format format, Headers headers, JsonBuffer json) {
        byte[] base64Mark = side == Side.KEY ? KEY_IN_BASE64 : VALUE_IN_BASE64;
        try {
            write(stored, format, headers, base64Mark, json);
            return null;
        } catch (Misfit misfit) {
            write(stored, BasicFormat.BINARY, headers, base64Mark, json);
            return misfit.describe(side);
        }
    }

    private void write(byte @Nullable [] stored, Format format, Headers headers, byte[] base64Mark, JsonBuffer json) {
        if (stored == null) {
            json.raw(NULL);
            return;
        }
        Format.Shown shown = format.show(stored, headers);
        switch (shown.kind()) {
            case TEXT -> json.string(shown.bytes());
            case JSON -> embed(shown.bytes(), json);
            case BASE64 -> json.raw('"').raw(shown.text()).raw('"').raw(base64Mark);
        }
    }

    private void embed(byte[] value, JsonBuffer json) {
        int start = 0;
        for (int end; lineBreak != null && (end = ByteScan.lineEnd(value, start)) < value.length; start = end + 1) {
            json.raw(value, start, end).raw(lineBreak);
        }
        json.raw(value, start, value.length);
    }

    private void writeHeaders(Headers all, JsonBuffer json) {
        Header[] headers = all.toArray();
        if (headers.length == 0) {
            json.raw(NO_HEADERS);
            return;
        }
        json.raw(HEADERS);
        for (int index = 0; index < headers.length; index++) {
            if (index > 0) {
                json.raw(',');
            }
            json.raw(HEADER).string(headers[index].key()).raw(VALUE);
            byte[] value = headers[index].value();
            write(
                    value,
                    value != null && ByteScan.isUtf8(value) ? BasicFormat.STRING : BasicFormat.BINARY,
                    all,
                    HEADER_IN_BASE64,
                    json);
            json.raw('}');
        }
        json.raw(']');
    }
}
