package dev.sluice.pipelines.steps;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.filter.FilteringParserDelegate;
import com.fasterxml.jackson.core.filter.JsonPointerBasedFilter;
import com.fasterxml.jackson.core.filter.TokenFilter;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.primitives.Longs;
import dev.sluice.problem.Problem;
import dev.sluice.record.BasicFormat;
import dev.sluice.record.Format;
import dev.sluice.record.Formats;
import dev.sluice.record.Json;
import dev.sluice.record.Misfit;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Goes between text and the bytes that a topic stores in its format. Both ways throw {@link Misfit}. */
final class TextCodec {
    /** How a word count writes, unless its target has formats of its own. */
    static final Formats TOTALS = new Formats(BasicFormat.AUTO, BasicFormat.LONG);

    private static final byte[] NO_TEXT = {};

    private TextCodec() {}

    /** Well-formed UTF-8, which is empty for a JSON null. */
    static byte[] fromStored(byte[] stored, Format format, @Nullable JsonPointer field) {
        if (format == BasicFormat.AUTO || format == BasicFormat.STRING || format == BasicFormat.BINARY) {
            byte[] text = BasicFormat.STRING.show(stored).bytes();
            return field == null ? text : fromJson(text, field);
        }
        // JSON with white space around it is shown as bytes, which are JSON all the same.
        Format.Shown shown = format.show(stored);
        return fromJson(BasicFormat.STRING.show(shown.bytes()).bytes(), field == null ? JsonPointer.empty() : field);
    }

    private static byte[] fromJson(byte[] json, JsonPointer field) {
        byte[] text = null;
        try (JsonParser parser = Json.FACTORY.createParser(BasicFormat.JSON.fromText(json));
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

    static byte[] toStored(byte[] text, Format format) {
        if (format.keepsQuotes()) {
            return format.fromJson(
                    TextNode.valueOf(new String(text, UTF_8)).toString().getBytes(UTF_8));
        }
        return format == BasicFormat.BINARY ? text : format.fromText(text);
    }

    static byte[] toStored(long number, Format format) {
        if (format == BasicFormat.LONG || format == BasicFormat.BINARY) {
            return Longs.toByteArray(number);
        }
        return format.fromText(Long.toString(number).getBytes(UTF_8));
    }
}
