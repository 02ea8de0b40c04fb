package dev.sluice.pipelines.definition;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.hash.Hashing;
import dev.sluice.pipelines.words.WordRules;
import dev.sluice.problem.Parameters;
import dev.sluice.problem.Problem;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/**
 * The settings that a generation's stored results depend on, spelt as every later release must read them.
 *
 * @param settings by their names under the pipeline
 */
public record Fingerprint(Map<String, String> settings) {
    /** No setting: a new generation gets the latest version, and one from before this key has the first. */
    private static final String WORD_RULES = "word-rules";

    static Fingerprint of(Pipeline pipeline) {
        Map<String, String> settings = new TreeMap<>(Map.of("type", Parameters.spelling(pipeline.type())));
        if (pipeline.type() != Pipeline.Type.PIPE) {
            settings.put(WORD_RULES, String.valueOf(WordRules.LATEST));
        }
        if (pipeline.counts()) {
            WordSettings words = pipeline.words();
            Windows windows = pipeline.windows();
            settings.put("source", pipeline.source());
            settings.put("partitions", String.valueOf(pipeline.partitions()));
            settings.put("tokenizer", Parameters.spelling(words.tokenizer()));
            settings.put("field", Objects.toString(words.field(), "none"));
            settings.put("stop-words", digest(words.stopWords()));
            settings.put("max-word-bytes", String.valueOf(words.maxWordBytes()));
            settings.put("window", windows == null ? "none" : windows.size().toString());
            if (windows != null) {
                settings.put("timestamps", Parameters.spelling(pipeline.timestamps()));
            }
        }
        return new Fingerprint(settings);
    }

    private static String digest(SortedSet<String> words) {
        String hash =
                Hashing.sha256().hashString(String.join("\n", words), UTF_8).toString();
        return words.isEmpty() ? "none" : words.size() + " words, sha256 " + hash.substring(0, 16);
    }

    public static Fingerprint read(JsonNode json) {
        Map<String, String> settings = new TreeMap<>();
        json.properties()
                .forEach(setting ->
                        settings.put(setting.getKey(), setting.getValue().asText()));
        return new Fingerprint(settings);
    }

    ObjectNode toJson() {
        ObjectNode json = JsonNodeFactory.instance.objectNode();
        settings.forEach(json::put);
        return json;
    }

    int wordRulesVersion() {
        return Integer.parseInt(settings.getOrDefault(WORD_RULES, "1"));
    }

    /** Why a pipeline cannot go on from these results. The spelling gives a setting's name as its user knows it. */
    Optional<String> conflictWith(Pipeline pipeline, UnaryOperator<String> spelling) {
        if (wordRulesVersion() > WordRules.LATEST) {
            return Optional.of(
                    "The " + pipeline + " has the word rules of a later release of Sluice. Run that release");
        }
        Map<String, String> now = of(pipeline).settings();
        return settings.entrySet().stream()
                .filter(then -> !then.getKey().equals(WORD_RULES))
                .filter(then -> !then.getValue().equals(now.getOrDefault(then.getKey(), then.getValue())))
                .findFirst()
                .map(then -> spelling.apply(then.getKey()) + " was " + Problem.quote(then.getValue()) + " and is now "
                        + Problem.quote(now.getOrDefault(then.getKey(), ""))
                        + ", which would mix incompatible results. Change it back");
    }
}
