package dev.sluice.pipelines.definition;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.hash.Hashing;
import dev.sluice.expressions.Expression;
import dev.sluice.pipelines.words.WordRules;
import dev.sluice.problem.Parameters;
import dev.sluice.problem.Problem;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The settings that a generation's stored results depend on, spelt as every later release must read them.
 *
 * @param settings by their names under the pipeline
 */
public record Fingerprint(Map<String, String> settings) {
    /** No setting: a new generation gets the latest version, and one from before this key has the first. */
    private static final String WORD_RULES = "word-rules";

    private static final String NONE = "none";

    static Fingerprint of(Pipeline pipeline) {
        Map<String, String> settings = new TreeMap<>(Map.of("type", Parameters.spelling(pipeline.type())));
        if (pipeline.hasWords()) {
            settings.put(WORD_RULES, String.valueOf(WordRules.LATEST));
        }
        if (pipeline.hasRows()) {
            addForRows(pipeline, settings);
        }
        if (pipeline.type() == Pipeline.Type.WORD_COUNT) {
            WordSettings words = pipeline.words();
            settings.put("tokenizer", Parameters.spelling(words.tokenizer()));
            settings.put("field", Objects.toString(words.field(), NONE));
            settings.put("stop-words", digest(words.stopWords()));
            settings.put("max-word-bytes", String.valueOf(words.maxWordBytes()));
        }
        if (pipeline.type() == Pipeline.Type.AGGREGATE) {
            settings.put("measures", new TreeMap<>(pipeline.measures().texts()).toString());
        }
        return new Fingerprint(settings);
    }

    private static void addForRows(Pipeline pipeline, Map<String, String> settings) {
        Windows windows = pipeline.windows();
        Expressions expressions = pipeline.expressions();
        settings.put("source", pipeline.source());
        settings.put("partitions", String.valueOf(pipeline.partitions()));
        settings.put("window", windows == null ? NONE : windows.size().toString());
        add("where", expressions.where(), settings);
        add("group-by", expressions.groupBy(), settings);
        if (windows != null || pipeline.type() == Pipeline.Type.TABLE) {
            settings.put("timestamps", Parameters.spelling(pipeline.timestamps()));
            add("time", expressions.time(), settings);
        }
    }

    private static void add(String setting, @Nullable Expression expression, Map<String, String> settings) {
        if (expression != null) {
            settings.put(setting, expression.text());
        }
    }

    private static String digest(SortedSet<String> words) {
        String hash =
                Hashing.sha256().hashString(String.join("\n", words), UTF_8).toString();
        return words.isEmpty() ? NONE : words.size() + " words, sha256 " + hash.substring(0, 16);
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
        // Other settings come and go with these two.
        return Stream.of(Stream.of("type", "window"), settings.keySet().stream(), now.keySet().stream())
                .flatMap(names -> names)
                .filter(name -> !name.equals(WORD_RULES))
                .filter(name -> !settings.getOrDefault(name, NONE).equals(now.getOrDefault(name, NONE)))
                .findFirst()
                .map(name -> spelling.apply(name) + " was " + Problem.quote(settings.getOrDefault(name, NONE))
                        + " and is now " + Problem.quote(now.getOrDefault(name, NONE))
                        + ", which would mix incompatible results. Change it back");
    }
}
