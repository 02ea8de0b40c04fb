package dev.sluice.record;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.base.Throwables;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.JsonProblems;
import dev.sluice.problem.Problem;
import dev.sluice.problem.StrictJson;
import java.io.IOException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serializer;
import org.jspecify.annotations.Nullable;

/** Maps JSON to a Java type, and leaves the bytes to a Kafka serializer and deserializer. Either may be absent. */
final class SerdeFormat implements Format {
    private final String topic;
    private final JavaType type;
    private final ObjectMapper mapper;
    private final ObjectReader reader;
    private final @Nullable Serializer<Object> serializer;
    private final @Nullable Deserializer<?> deserializer;

    SerdeFormat(
            String topic,
            JavaType type,
            ObjectMapper mapper,
            @Nullable Serializer<Object> serializer,
            @Nullable Deserializer<?> deserializer) {
        this.topic = topic;
        this.type = type;
        this.mapper = mapper;
        this.reader = StrictJson.readerOf(mapper).forType(type);
        this.serializer = serializer;
        this.deserializer = deserializer;
    }

    @Override
    public boolean keepsQuotes() {
        return true;
    }

    @Override
    public boolean mayBlock() {
        return deserializer != null && !(deserializer instanceof JavaDeserializer);
    }

    /** A line is JSON where the type is a structure, and otherwise the text of a string, number or the like. */
    @Override
    public byte[] fromText(byte[] text, Headers headers) {
        boolean structure = text.length > 0 && (text[0] == '{' || text[0] == '[') && !type.hasRawClass(String.class);
        return fromJson(
                structure
                        ? text
                        : TextNode.valueOf(new String(text, UTF_8)).toString().getBytes(UTF_8),
                headers);
    }

    @Override
    public byte[] fromJson(byte[] json, Headers headers) {
        if (serializer == null) {
            throw new Misfit("cannot be written, because the topic names a deserializer and no serializer");
        }
        byte[] stored;
        try {
            Object value = reader.readValue(json);
            // Kafka does not ask a serializer to be thread-safe across producers, nor a deserializer at all.
            synchronized (serializer) {
                stored = serializer.serialize(topic, headers, value);
            }
        } catch (JsonProcessingException unfit) {
            throw new Misfit(
                    "is not a " + typeName() + ". " + JsonProblems.of(unfit).detail());
        } catch (IOException | RuntimeException refused) {
            throw unlessOutage(refused, "was refused by its serializer");
        }
        if (stored == null) {
            throw new Misfit("was turned into null by its serializer, which would make it a tombstone");
        }
        return stored;
    }

    @Override
    public Shown show(byte[] stored, Headers headers) {
        if (deserializer == null) {
            return BasicFormat.BINARY.show(stored, headers);
        }
        try {
            Object value;
            synchronized (deserializer) {
                value = deserializer.deserialize(topic, headers, stored);
            }
            return value == null
                    ? BasicFormat.BINARY.show(stored, headers)
                    : new Shown(Shown.Kind.JSON, mapper.writeValueAsBytes(value));
        } catch (JsonProcessingException | RuntimeException unfit) {
            throw unlessOutage(unfit, "cannot be read as a " + typeName());
        }
    }

    /** Kafka's clients take a retriable exception to mean that the same call may succeed later. */
    private RuntimeException unlessOutage(Exception failure, String misfit) {
        return Throwables.getCausalChain(failure).stream().anyMatch(RetriableException.class::isInstance)
                ? new Problem(
                        ErrorCode.FORMAT_UNAVAILABLE,
                        "The serde of topic " + Problem.quote(topic) + " is unavailable: " + failure.getMessage(),
                        failure)
                : new Misfit(misfit + ": " + failure.getMessage());
    }

    private String typeName() {
        return type.getRawClass().getSimpleName();
    }
}
