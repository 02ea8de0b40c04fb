package dev.sluice.record;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableSet;
import com.google.common.primitives.Longs;
import dev.sluice.internals.RecordHeaderFactory;
import dev.sluice.json.Json;
import dev.sluice.json.JsonSlice;
import dev.sluice.json.JsonWalk;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * Reads records in the write format straight from a body's bytes. It builds no tree, so a JSON value is stored exactly
 * as it was sent. A record from a page of another topic keeps that topic's name. Thread-safe.
 */
public record RecordReader(String topic, Formats formats, Dialect dialect, int maxDepth) {
    /** The two calls that take records differ in little. */
    public enum Dialect {
        /** Takes a page as a read or a poll gave it. */
        NATIVE("cursor", "end", "scanned", "remaining", "missed", "token", "acknowledged"),
        /** As Confluent's proxy: header values are base64, a value may be left out, and only schema formats read schemas. */
        REST_V2("key_schema", "key_schema_id", "value_schema", "value_schema_id");

        private final ImmutableSet<String> ignoredFields;

        Dialect(String... ignoredFields) {
            this.ignoredFields = ImmutableSet.copyOf(ignoredFields);
        }
    }

    private static final String LINES_AS_VALUES =
            ". To store each line as it is, send it as text/plain; otherwise wrap it as {\"value\":...}";
    private static final String ONE_A_LINE = ". NDJSON has a whole record on each line, as jq -c '{value:.}' writes it."
            + " One indented document can go as application/octet-stream";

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
            } else if (dialect.ignoredFields.contains(field)) {
                json.value();
            } else {
                throw Problem.invalidRequest(
                        "Unexpected field " + Problem.quote(field) + "; the body is {\"records\":[{\"value\":...}]}");
            }
        }
        expect(found, "The body has no records field: send {\"records\":[...]}");
        expect(json.isAtEnd(), "The body goes on after its JSON object; send many as application/x-ndjson");
    }

    /** Reads one record from valid UTF-8. */
    public ProducerRecord<byte[], byte[]> readOne(byte[] line) {
        JsonWalk json = new JsonWalk(line, maxDepth);
        try {
            ProducerRecord<byte[], byte[]> record = read(json, LINES_AS_VALUES);
            expect(json.isAtEnd(), "The line goes on after its record");
            return record;
        } catch (Problem problem) {
            throw Json.isOneValue(line) || problem.code() == ErrorCode.LIMIT_EXCEEDED
                    ? problem
                    : new Problem(problem.code(), problem.detail() + ONE_A_LINE);
        }
    }

    private void readAll(JsonWalk json, java.util.function.Consumer<ProducerRecord<byte[], byte[]>> sink) {
        for (int index = 0; json.hasElement(); index++) {
            try {
                sink.accept(read(json, ""));
            } catch (Problem problem) {
                throw problem.at("Record " + index).with("index", index);
            }
        }
    }

    /** The advice is for JSON that is no record at all. */
    private ProducerRecord<byte[], byte[]> read(JsonWalk json, String advice) {
        if (!json.enter('{')) {
            throw invalid("A record must be an object, such as {\"value\":...}" + advice);
        }
        String origin = topic;
        JsonSlice key = null;
        JsonSlice value = null;
        Format keyFormat = formats.key();
        Format valueFormat = formats.value();
        Long partition = null;
        Long timestamp = null;
        Headers headers = null;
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
                case "topic" -> origin = topicOr(origin, json.value());
                case "offset", "error" -> json.value();
                default ->
                    throw invalid("Unknown field " + Problem.quote(field)
                            + "; a record has key, value, partition, timestamp and headers" + advice);
            }
        }
        require(value != null || dialect == Dialect.REST_V2, "The record has no value; a tombstone is \"value\":null");
        headers = headers == null ? RecordHeaderFactory.headers() : headers;
        return new ProducerRecord<>(
                origin,
                partition == null ? null : partition.intValue(),
                timestamp,
                bytes("key", key, keyFormat, headers),
                bytes("value", value, valueFormat, headers),
                headers);
    }

    private static String topicOr(String destination, JsonSlice given) {
        return given.isString() ? given.text() : destination;
    }

    private Headers readHeaders(JsonWalk json) {
        Headers headers = RecordHeaderFactory.headers();
        if (!json.enter('[')) {
            require(json.value().isNull(), HEADERS_SHAPE);
            return headers;
        }
        while (json.hasElement()) {
            headers.add(readHeader(json, headers));
        }
        return headers;
    }

    private Header readHeader(JsonWalk json, Headers earlier) {
        require(json.enter('{'), HEADERS_SHAPE);
        JsonSlice key = null;
        JsonSlice value = null;
        Format format = dialect == Dialect.REST_V2 ? BasicFormat.BINARY : BasicFormat.AUTO;
        for (String field = json.field(); field != null; field = json.field()) {
            switch (field) {
                case "key" -> key = once("header key", key, json.value());
                case "value" -> value = once("header value", value, json.value());
                case "encoding" -> format = encoding(field, json.value(), format);
                default -> throw invalid(HEADERS_SHAPE + ", and has the field " + Problem.quote(field));
            }
        }
        byte[] name = bytes("header key", key, BasicFormat.STRING, earlier);
        if (name == null) {
            throw invalid("A header has no key");
        }
        return RecordHeaderFactory.header(new String(name, UTF_8), bytes("header value", value, format, earlier));
    }

    private static byte @Nullable [] bytes(String part, @Nullable JsonSlice given, Format format, Headers headers) {
        if (given == null || given.isNull()) {
            return null;
        }
        try {
            return !given.isString() || format.keepsQuotes()
                    ? format.fromJson(given.bytes(), headers)
                    : format.fromText(Misfit.requireWholeCharacters(given.utf8()), headers);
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

    private static Format encoding(String field, JsonSlice given, Format otherwise) {
        if (!given.isNull() && !given.text().equals("base64")) {
            throw invalid("The only " + field + " is base64");
        }
        return given.isNull() ? otherwise : BasicFormat.BINARY;
    }

    private static @Nullable Long naturalNumber(String field, JsonSlice given, long most) {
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
