package dev.sluice.record;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Longs;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.jspecify.annotations.Nullable;

/**
 * Reads records in the write format straight from a body's bytes. It builds no tree, so a JSON value is stored exactly
 * as it was sent. Thread-safe.
 *
 * @param headerFormat how header values without an {@code encoding} are spelt
 */
public record RecordReader(String topic, Formats formats, Format headerFormat, int maxDepth) {
    /** What a read or a poll adds to its records. */
    private static final Set<String> PAGE_FIELDS = Set.of("cursor", "end", "scanned", "remaining", "missed", "token");

    private static final String HEADERS_SHAPE = "headers must be an array of {\"key\":\"...\",\"value\":...}";

    /** Reads {@code {"records":[...]}} from valid UTF-8. A problem names the record's index. */
    public void readBatch(byte[] body, java.util.function.Consumer<ProducerRecord<byte[], byte[]>> sink) {
        JsonWalk json = new JsonWalk(body, maxDepth);
        boolean found = false;
        expect(json.enter('{'), "The body must be an object: {\"records\":[...]}");
        for (String field = json.field(); field != null; field = json.field()) {
            if (field.equals("records") && !found) {
                expect(json.enter('['), "records must be an array");
                readAll(json, sink);
                found = true;
            } else if (PAGE_FIELDS.contains(field)) {
                json.value();
            } else {
                throw Problem.invalidRequest(
                        "Unexpected field " + Problem.quote(field) + "; the body is {\"records\":[...]}");
            }
        }
        expect(found, "The body has no records field: send {\"records\":[...]}");
        expect(json.isAtEnd(), "The body goes on after its JSON object; send many as application/x-ndjson");
    }

    /** Reads one record from valid UTF-8. */
    public ProducerRecord<byte[], byte[]> readOne(byte[] line) {
        JsonWalk json = new JsonWalk(line, maxDepth);
        ProducerRecord<byte[], byte[]> record = read(json);
        expect(json.isAtEnd(), "The line goes on after its record");
        return record;
    }

    private void readAll(JsonWalk json, java.util.function.Consumer<ProducerRecord<byte[], byte[]>> sink) {
        for (int index = 0; json.hasElement(); index++) {
            try {
                sink.accept(read(json));
            } catch (Problem problem) {
                throw problem.at("Record " + index).with("index", index);
            }
        }
    }

    private ProducerRecord<byte[], byte[]> read(JsonWalk json) {
        require(json.enter('{'), "A record must be an object, such as {\"value\":...}");
        Spelling key = null;
        Spelling value = null;
        Format keyFormat = formats.key();
        Format valueFormat = formats.value();
        Long partition = null;
        Long timestamp = null;
        List<Header> headers = null;
        for (String field = json.field(); field != null; field = json.field()) {
            switch (field) {
                case "key" -> key = once(field, key, json.value());
                case "value" -> value = once(field, value, json.value());
                case "keyEncoding" -> keyFormat = encoding(field, json.value(), keyFormat);
                case "valueEncoding" -> valueFormat = encoding(field, json.value(), valueFormat);
                case "partition" -> partition = naturalNumber(field, json.value(), Integer.MAX_VALUE);
                case "timestamp" -> timestamp = naturalNumber(field, json.value(), Long.MAX_VALUE);
                case "headers" -> headers = once(field, headers, readHeaders(json));
                // A record that was read has these too.
                case "topic", "offset", "error" -> json.value();
                default ->
                    throw invalid("Unknown field " + Problem.quote(field)
                            + "; a record has key, value, partition, timestamp and headers");
            }
        }
        require(value != null, "The record has no value; a tombstone is \"value\":null");
        return new ProducerRecord<>(
                topic,
                partition == null ? null : partition.intValue(),
                timestamp,
                bytes("key", key, keyFormat),
                bytes("value", value, valueFormat),
                headers);
    }

    private List<Header> readHeaders(JsonWalk json) {
        List<Header> headers = new ArrayList<>();
        if (!json.enter('[')) {
            require(json.value().isNull(), HEADERS_SHAPE);
            return headers;
        }
        while (json.hasElement()) {
            headers.add(readHeader(json));
        }
        return headers;
    }

    private Header readHeader(JsonWalk json) {
        require(json.enter('{'), HEADERS_SHAPE);
        Spelling key = null;
        Spelling value = null;
        Format format = headerFormat;
        for (String field = json.field(); field != null; field = json.field()) {
            switch (field) {
                case "key" -> key = once("header key", key, json.value());
                case "value" -> value = once("header value", value, json.value());
                case "encoding" -> format = encoding(field, json.value(), format);
                default -> throw invalid(HEADERS_SHAPE + ", and has the field " + Problem.quote(field));
            }
        }
        byte[] name = bytes("header key", key, BasicFormat.STRING);
        if (name == null) {
            throw invalid("A header has no key");
        }
        return new RecordHeader(new String(name, UTF_8), bytes("header value", value, format));
    }

    private static byte @Nullable [] bytes(String part, @Nullable Spelling spelling, Format format) {
        try {
            return spelling == null ? null : spelling.in(format);
        } catch (Misfit misfit) {
            throw invalid("The " + part + " " + misfit.getMessage());
        }
    }

    private static <T> T once(String part, @Nullable T earlier, T given) {
        if (earlier != null) {
            throw invalid("The " + part + " is given twice");
        }
        return given;
    }

    private static Format encoding(String field, Spelling given, Format otherwise) {
        if (!given.isNull() && !given.text().equals("base64")) {
            throw invalid("The only " + field + " is base64");
        }
        return given.isNull() ? otherwise : BasicFormat.BINARY;
    }

    private static @Nullable Long naturalNumber(String field, Spelling given, long most) {
        Long number = given.isString() ? null : Longs.tryParse(given.text());
        if (!given.isNull() && (number == null || number < 0 || number > most)) {
            throw invalid("The " + field + " must be a whole number from 0 to " + most);
        }
        return number;
    }

    private static void expect(boolean holds, String otherwise) {
        if (!holds) {
            throw Problem.invalidRequest(otherwise);
        }
    }

    private static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw invalid(otherwise);
        }
    }

    private static Problem invalid(String detail) {
        return new Problem(ErrorCode.INVALID_RECORD, detail);
    }
}
