package dev.sluice.pipelines.steps;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.filter.FilteringParserDelegate;
import com.fasterxml.jackson.core.filter.JsonPointerBasedFilter;
import com.fasterxml.jackson.core.filter.TokenFilter;
import com.google.common.primitives.Longs;
import dev.sluice.json.Json;
import dev.sluice.json.JsonBuffer;
import dev.sluice.json.JsonSlice;
import dev.sluice.problem.Problem;
import dev.sluice.record.BasicFormat;
import dev.sluice.record.Format;
import dev.sluice.record.Misfit;
import dev.sluice.record.Side;
import java.io.IOException;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** Goes between text and the bytes that a topic stores in its format. Both ways throw {@link Misfit}. */
public final class TextCodec {
    private static final byte[] NO_TEXT = {};

    private TextCodec() {}

    /** Well-formed UTF-8, which is empty for a JSON null. */
    static byte[] fromStored(byte[] stored, Headers headers, Format format, @Nullable JsonPointer field) {
        if (format == BasicFormat.AUTO || format == BasicFormat.STRING || format == BasicFormat.BINARY) {
            byte[] text = BasicFormat.requireUtf8(stored);
            return field == null ? text : fromJson(text, field);
        }
        byte[] json = format.structure(stored, headers);
        return fromJson(
                json == null ? BasicFormat.requireUtf8(stored) : json, field == null ? JsonPointer.empty() : field);
    }

    private static byte[] fromJson(byte[] json, JsonPointer field) {
        if (!Json.isOneValue(json)) {
            throw new Misfit("is not JSON");
        }
        byte[] text = null;
        try (JsonParser parser = Json.FACTORY.createParser(json);
                JsonParser atField = new FilteringParserDelegate(
                        parser, filterFor(field), TokenFilter.Inclusion.ONLY_INCLUDE_ALL, false)) {
            JsonToken token = atField.nextToken();
            if (token != null && token.isScalarValue()) {
                text = token == JsonToken.VALUE_NULL
                        ? NO_TEXT
                        : atField.getText().getBytes(UTF_8);
            }
        } catch (IOException malformed) {
            throw new Misfit("is not JSON");
        }
        if (text == null) {
            throw new Misfit(
                    field.matches()
                            ? "is a JSON structure, and the pipeline names no field"
                            : "has no text at " + Problem.quote(field.toString()));
        }
        return text;
    }

    private static TokenFilter filterFor(JsonPointer field) {
        return field.matches() ? TokenFilter.INCLUDE_ALL : new JsonPointerBasedFilter(field);
    }

    public static byte[] toStored(byte[] text, Format format, Headers headers) {
        if (format.keepsQuotes()) {
            return format.fromJson(new JsonBuffer(text.length + 2).string(text).take(), headers);
        }
        return format == BasicFormat.BINARY ? text : format.fromText(text, headers);
    }

    public static byte[] toStored(long number, Format format, Headers headers) {
        if (format == BasicFormat.LONG || format == BasicFormat.BINARY) {
            return Longs.toByteArray(number);
        }
        return format.fromText(Long.toString(number).getBytes(UTF_8), headers);
    }

    /** As a write takes JSON, but that the formats of plain text and bytes take any. */
    public static byte[] jsonToStored(byte[] json, Format format, Headers headers) {
        JsonSlice whole = new JsonSlice(json, 0, json.length);
        if (whole.isString()) {
            return toStored(Misfit.requireWholeCharacters(whole.utf8()), format, headers);
        }
        return format == BasicFormat.STRING || format == BasicFormat.BINARY ? json : format.fromJson(json, headers);
    }

    /** A record's key as a read shows it, in UTF-8 and without a string's quotes. */
    public static byte[] keyOf(ConsumerRecord<byte[], byte[]> record, Format format) {
        try {
            if (record.key() == null) {
                throw new Misfit("is missing");
            }
            Format.Shown shown = format.show(record.key(), record.headers());
            byte[] text = shown.text();
            return shown.kind() == Format.Shown.Kind.JSON && text[0] == '"'
                    ? Misfit.requireWholeCharacters(new JsonSlice(text, 0, text.length).utf8())
                    : text;
        } catch (Misfit misfit) {
            throw Misfit.ofRecord(misfit.describe(Side.KEY));
        }
    }
}
