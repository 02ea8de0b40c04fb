package dev.sluice.record;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.google.common.primitives.Longs;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.JsonProblems;
import dev.sluice.problem.Problem;
import java.io.IOException;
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
public record RecordReader(String topic, Formats formats, Format headerFormat) {
    private static final String FIELDS = "key, value, partition, timestamp and headers";

    /** Reads {@code {"records":[...]}} from valid UTF-8. A problem names the record's index. */
    public void readBatch(byte[] body, java.util.function.Consumer<ProducerRecord<byte[], byte[]>> sink) {
        try (JsonParser json = Json.FACTORY.createParser(body)) {
            boolean found = false;
            expect(json.nextToken() == JsonToken.START_OBJECT, "The body must be an object: {\"records\":[...]}");
            for (String field = json.nextFieldName(); field != null; field = json.nextFieldName()) {
                JsonToken token = json.nextToken();
                if (field.equals("records") && !found) {
                    expect(token == JsonToken.START_ARRAY, "records must be an array");
                    readAll(json, body, sink);
                    found = true;
                } else if (isPageField(field)) {
                    json.skipChildren();
                } else {
                    throw Problem.invalidRequest(
                            "Unexpected field " + Problem.quote(field) + "; the body is {\"records\":[...]}");
                }
            }
            expect(found, "The body has no records field: send {\"records\":[...]}");
            expect(
                    json.nextToken() == null,
                    "The body goes on after its JSON object; send many as application/x-ndjson");
        } catch (IOException malformed) {
            throw JsonProblems.of((JsonProcessingException) malformed);
        }
    }

    /** Reads one record from valid UTF-8. */
    public ProducerRecord<byte[], byte[]> readOne(byte[] line) {
        try (JsonParser json = Json.FACTORY.createParser(line)) {
            json.nextToken();
            ProducerRecord<byte[], byte[]> record = read(json, line);
            expect(json.nextToken() == null, "The line goes on after its record");
            return record;
        } catch (IOException malformed) {
            throw JsonProblems.of((JsonProcessingException) malformed);
        }
    }

    /** What a read or a poll adds to its records. */
    private static boolean isPageField(String field) {
        return Set.of("cursor", "end", "scanned", "remaining", "missed", "token")
                .contains(field);
    }

    private void readAll(JsonParser json, byte[] body, java.util.function.Consumer<ProducerRecord<byte[], byte[]>> sink)
            throws IOException {
        for (int index = 0; json.nextToken() != JsonToken.END_ARRAY; index++) {
            try {
                sink.accept(read(json, body));
            } catch (Problem problem) {
                throw problem.at("Record " + index).with("index", index);
            } catch (JsonProcessingException malformed) {
                throw JsonProblems.of(malformed).at("Record " + index).with("index", index);
            }
        }
    }

    private ProducerRecord<byte[], byte[]> read(JsonParser json, byte[] body) throws IOException {
        require(json.currentToken() == JsonToken.START_OBJECT, "A record must be an object, such as {\"value\":...}");
        Spelling key = new Spelling("key");
        Spelling value = new Spelling("value");
        Long partition = null;
        Long timestamp = null;
        List<Header> headers = null;
        for (String field = json.nextFieldName(); field != null; field = json.nextFieldName()) {
            json.nextToken();
            switch (field) {
                case "key" -> key.take(json, body);
                case "value" -> value.take(json, body);
                case "keyEncoding" -> key.takeEncoding(json);
                case "valueEncoding" -> value.takeEncoding(json);
                case "partition" -> partition = naturalNumber(json, field, Integer.MAX_VALUE);
                case "timestamp" -> timestamp = naturalNumber(json, field, Long.MAX_VALUE);
                case "headers" -> headers = readHeaders(json, body);
                // A record that was read has these too.
                case "topic", "offset", "error" -> json.skipChildren();
                default -> throw invalid("Unknown field " + Problem.quote(field) + "; a record has " + FIELDS);
            }
        }
        require(value.isGiven(), "The record has no value; a tombstone is \"value\":null");
        return new ProducerRecord<>(
                topic,
                partition == null ? null : partition.intValue(),
                timestamp,
                key.bytes(formats.key()),
                value.bytes(formats.value()),
                headers);
    }

    private List<Header> readHeaders(JsonParser json, byte[] body) throws IOException {
        List<Header> headers = new ArrayList<>();
        if (json.currentToken() == JsonToken.VALUE_NULL) {
            return headers;
        }
        String shape = "headers must be an array of {\"key\":\"...\",\"value\":...}";
        require(json.currentToken() == JsonToken.START_ARRAY, shape);
        while (json.nextToken() != JsonToken.END_ARRAY) {
            require(json.currentToken() == JsonToken.START_OBJECT, shape);
            Spelling key = new Spelling("header key");
            Spelling value = new Spelling("header value");
            for (String field = json.nextFieldName(); field != null; field = json.nextFieldName()) {
                json.nextToken();
                switch (field) {
                    case "key" -> key.take(json, body);
                    case "value" -> value.take(json, body);
                    case "encoding" -> value.takeEncoding(json);
                    default -> throw invalid(shape + ", and has the field " + Problem.quote(field));
                }
            }
            byte[] name = key.bytes(BasicFormat.STRING);
            if (name == null) {
                throw invalid("A header has no key");
            }
            headers.add(new RecordHeader(new String(name, UTF_8), value.bytes(headerFormat)));
        }
        return headers;
    }

    private static @Nullable Long naturalNumber(JsonParser json, String field, long most) throws IOException {
        if (json.currentToken() == JsonToken.VALUE_NULL) {
            return null;
        }
        Long number = json.currentToken() == JsonToken.VALUE_NUMBER_INT ? Longs.tryParse(json.getText()) : null;
        if (number == null || number < 0 || number > most) {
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
