package dev.sluice.definitions;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Optional;

/** A definition as JSON, which every later release must read. Those may add members, and keep the meaning of these. */
final class Envelope {
    static final int VERSION = 1;
    private static final ObjectMapper JSON = new ObjectMapper();

    private Envelope() {}

    static String write(Definition definition) {
        return JSON.createObjectNode()
                .put("version", definition.version())
                .put("kind", definition.kind())
                .put("name", definition.name())
                .put("revision", definition.revision())
                .put("deleted", definition.deleted())
                .set("content", definition.content())
                .toString();
    }

    /** Empty for what is no envelope. */
    static Optional<Definition> read(String json) {
        JsonNode envelope;
        try {
            envelope = JSON.readTree(json);
        } catch (JsonProcessingException malformed) {
            return Optional.empty();
        }
        Definition definition = new Definition(
                envelope.path("kind").asText(),
                envelope.path("name").asText(),
                envelope.path("revision").asLong(),
                envelope.path("version").asInt(),
                envelope.path("deleted").asBoolean(),
                envelope.get("content") instanceof ObjectNode content ? content : JSON.createObjectNode());
        return Optional.of(definition).filter(found -> found.version() > 0 && found.revision() > 0);
    }
}
