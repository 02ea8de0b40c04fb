package dev.sluice.record;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.SerializedString;
import com.google.common.base.Joiner;
import com.google.common.base.Utf8;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * Writes records as JSON in the read format, into one growing buffer, straight from their bytes. It never fails on a
 * record: one that does not fit its format is written as base64, with an {@code error}. Not thread-safe.
 */
public final class RecordWriter {
    private static final SerializedString TOPIC = new SerializedString("topic");
    private static final SerializedString PARTITION = new SerializedString("partition");
    private static final SerializedString OFFSET = new SerializedString("offset");
    private static final SerializedString TIMESTAMP = new SerializedString("timestamp");
    private static final SerializedString KEY = new SerializedString("key");
    private static final SerializedString KEY_ENCODING = new SerializedString("keyEncoding");
    private static final SerializedString VALUE = new SerializedString("value");
    private static final SerializedString VALUE_ENCODING = new SerializedString("valueEncoding");
    private static final SerializedString HEADERS = new SerializedString("headers");
    private static final SerializedString ENCODING = new SerializedString("encoding");

    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream(1024);
    private final JsonGenerator json;

    private RecordWriter() {
        try {
            json = Json.FACTORY.createGenerator(bytes);
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
    }

    /** Starts {@code {"records":[...]}}; {@link #finish} ends it. */
    public static RecordWriter page() {
        RecordWriter writer = new RecordWriter();
        try {
            writer.json.writeStartObject();
            writer.json.writeArrayFieldStart("records");
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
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
        add(record, formats);
        try {
            json.flush();
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        byte[] written = bytes.toByteArray();
        bytes.reset();
        return written;
    }

    public void add(ConsumerRecord<byte[], byte[]> record, Formats formats) {
        try {
            json.writeStartObject();
            json.writeFieldName(TOPIC);
            json.writeString(record.topic());
            json.writeFieldName(PARTITION);
            json.writeNumber(record.partition());
            json.writeFieldName(OFFSET);
            json.writeNumber(record.offset());
            json.writeFieldName(TIMESTAMP);
            if (record.timestamp() < 0) {
                json.writeNull();
            } else {
                json.writeNumber(record.timestamp());
            }
            String keyError = write(Side.KEY, record.key(), formats.key());
            String valueError = write(Side.VALUE, record.value(), formats.value());
            writeHeaders(record.headers());
            if (keyError != null || valueError != null) {
                json.writeStringField("error", Joiner.on(". ").skipNulls().join(keyError, valueError));
            }
            json.writeEndObject();
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
    }

    /** The bytes written so far. */
    public int size() {
        return bytes.size() + json.getOutputBuffered();
    }

    /** Ends a page, with further members after {@code records}: strings, numbers and booleans. */
    public byte[] finish(Map<String, ?> members) {
        try {
            json.writeEndArray();
            for (Map.Entry<String, ?> member : members.entrySet()) {
                json.writeObjectField(member.getKey(), member.getValue());
            }
            json.writeEndObject();
            json.close();
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        return bytes.toByteArray();
    }

    /** Returns why the bytes do not fit the format, if they do not. */
    private @Nullable String write(Side side, byte @Nullable [] stored, Format format) throws IOException {
        json.writeFieldName(side == Side.KEY ? KEY : VALUE);
        SerializedString encodingField = side == Side.KEY ? KEY_ENCODING : VALUE_ENCODING;
        if (stored == null) {
            json.writeNull();
            return null;
        }
        try {
            write(format.show(stored), encodingField);
            return null;
        } catch (Misfit misfit) {
            write(BasicFormat.BINARY.show(stored), encodingField);
            return misfit.describe(side);
        }
    }

    private void writeHeaders(Headers headers) throws IOException {
        json.writeFieldName(HEADERS);
        json.writeStartArray();
        for (Header header : headers.toArray()) {
            json.writeStartObject();
            json.writeFieldName(KEY);
            json.writeString(header.key());
            json.writeFieldName(VALUE);
            byte[] value = header.value();
            if (value == null) {
                json.writeNull();
            } else {
                write(
                        new Format.Shown(
                                Utf8.isWellFormed(value) ? Format.Shown.Kind.TEXT : Format.Shown.Kind.BASE64, value),
                        ENCODING);
            }
            json.writeEndObject();
        }
        json.writeEndArray();
    }

    private void write(Format.Shown shown, SerializedString encodingField) throws IOException {
        byte[] value = shown.bytes();
        switch (shown.kind()) {
            case TEXT -> json.writeUTF8String(value, 0, value.length);
            case JSON -> {
                // The generator takes raw values only as characters; an empty one makes it write the colon.
                json.writeRawValue("");
                json.flush();
                bytes.writeBytes(value);
            }
            case BASE64 -> {
                byte[] base64 = Base64.getEncoder().encode(value);
                json.writeRawUTF8String(base64, 0, base64.length);
                json.writeFieldName(encodingField);
                json.writeString("base64");
            }
        }
    }
}
