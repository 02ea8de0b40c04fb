package dev.sluice.pipelines.definition;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.CaseFormat;
import dev.sluice.definitions.Origin;
import dev.sluice.problem.Problem;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A pipeline's settings as they were given, in the JSON of the API. Code names each as the configuration does, such as
 * {@code max-word-bytes}. Methods throw a {@link Problem} that names the setting as its user knows it.
 */
public record PipelineSettings(String name, Origin origin, ObjectNode json) {
    static final String PREFIX = "sluice.pipelines.";
    static final List<String> KNOWN = List.of(
            "type",
            "source",
            "target",
            "enabled",
            "partitions",
            "threads",
            "where",
            "time",
            "key",
            "set",
            "remove",
            "group-by",
            "measures",
            "tokenizer",
            "field",
            "stop-words",
            "max-word-bytes",
            "timestamps",
            "window",
            "grace",
            "retention",
            "dead-letter-topic",
            "generation");

    static String fieldOf(String setting) {
        return CaseFormat.LOWER_HYPHEN.to(CaseFormat.LOWER_CAMEL, setting);
    }

    public String spelling(String setting) {
        return origin == Origin.API ? fieldOf(setting) : PREFIX + name + "." + setting;
    }

    /** The source and the target, as far as they are given. Works on settings that are wrong. */
    public List<String> topics() {
        return Stream.of(json.path("source"), json.path("target"))
                .filter(JsonNode::isTextual)
                .map(topic -> topic.asText().strip())
                .toList();
    }

    /** How its user starts the pipeline afresh, as the end of a sentence. */
    public String howToRebuild(int generation) {
        return (origin == Origin.API ? "add ?rebuild=true" : "set " + spelling("generation") + "=" + (generation + 1L))
                + " to rebuild the pipeline from the start of its source";
    }

    void refuseUnknown() {
        List<String> fields = KNOWN.stream().map(PipelineSettings::fieldOf).toList();
        json.fieldNames().forEachRemaining(field -> {
            if (!fields.contains(field)) {
                throw Problem.invalidRequest("Unknown field " + Problem.quote(field) + "; known are " + fields);
            }
        });
    }

    boolean has(String setting) {
        return json.hasNonNull(fieldOf(setting));
    }

    boolean isList(String setting) {
        return valueOf(setting).isArray();
    }

    Optional<String> text(String setting) {
        if (has(setting) && !valueOf(setting).isTextual()) {
            throw wrong(setting, "must be text");
        }
        return scalar(setting);
    }

    /** Text, a number or a boolean, as text. */
    Optional<String> scalar(String setting) {
        if (valueOf(setting).isContainerNode()) {
            throw wrong(setting, "must be a single value");
        }
        return has(setting) ? Optional.of(valueOf(setting).asText()) : Optional.empty();
    }

    List<String> texts(String setting) {
        JsonNode list = valueOf(setting);
        if (has(setting) && !(list.isArray() && list.valueStream().allMatch(JsonNode::isTextual))) {
            throw wrong(setting, "must be a list of texts");
        }
        return list.valueStream().map(JsonNode::asText).toList();
    }

    /** In the order given. */
    Map<String, String> textsByName(String setting) {
        JsonNode object = valueOf(setting);
        if (has(setting) && !(object.isObject() && object.valueStream().allMatch(JsonNode::isTextual))) {
            throw wrong(setting, "must be an object of expressions, each as text");
        }
        Map<String, String> texts = new LinkedHashMap<>();
        object.forEachEntry((member, text) -> texts.put(member, text.asText()));
        return texts;
    }

    JsonPointer pointer(String setting, String text) {
        if (!text.startsWith("/")) {
            throw wrong(setting, "must be a JSON Pointer such as /message/text, not " + Problem.quote(text));
        }
        return JsonPointer.compile(text);
    }

    Problem wrong(String setting, String fault) {
        return Problem.invalidRequest(spelling(setting) + " " + fault);
    }

    private JsonNode valueOf(String setting) {
        return json.path(fieldOf(setting));
    }
}
