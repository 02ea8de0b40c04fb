package dev.sluice.pipelines.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.sluice.pipelines.definition.Pipeline;
import dev.sluice.pipelines.definition.Windows;
import dev.sluice.pipelines.definition.WordSettings;
import dev.sluice.pipelines.words.WordRules;
import dev.sluice.problem.Parameters;
import dev.sluice.problem.Problem;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeMap;

/**
 * The settings that a pipeline's stored results depend on, as the JSON that every later release must read.
 *
 * @param settings by their names under the pipeline
 */
@RegisterForReflection
record Definition(String name, int generation, Map<String, String> settings) {
    /** No setting: a new generation gets the latest version, and one from before this key has the first. */
    private static final String WORD_RULES = "word-rules";

    static Definition of(Pipeline pipeline) {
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
        return new Definition(pipeline.name(), pipeline.generation(), settings);
    }

    private static String digest(SortedSet<String> words) {
        String hash =
                Hashing.sha256().hashString(String.join("\n", words), UTF_8).toString();
        return words.isEmpty() ? "none" : words.size() + " words, sha256 " + hash.substring(0, 16);
    }

    int wordRulesVersion() {
        return Integer.parseInt(settings.getOrDefault(WORD_RULES, "1"));
    }

    /** Why a pipeline cannot go on from this definition, and what to do. */
    Optional<String> objectionTo(Pipeline pipeline) {
        if (pipeline.generation() > generation) {
            return Optional.empty();
        }
        String rebuild = ", or set " + pipeline.setting("generation") + "=" + (generation + 1L)
                + " to rebuild the pipeline from the start of its source";
        if (pipeline.generation() < generation) {
            return Optional.of("The " + pipeline + " has already run as generation " + generation
                    + ". Set that generation" + rebuild);
        }
        if (wordRulesVersion() > WordRules.LATEST) {
            return Optional.of(
                    "The " + pipeline + " has the word rules of a later release of Sluice. Run that release" + rebuild);
        }
        Map<String, String> now = of(pipeline).settings();
        return settings.entrySet().stream()
                .filter(then -> !then.getKey().equals(WORD_RULES))
                .filter(then -> !then.getValue().equals(now.getOrDefault(then.getKey(), then.getValue())))
                .findFirst()
                .map(then -> pipeline.setting(then.getKey()) + " was " + Problem.quote(then.getValue()) + " and is now "
                        + Problem.quote(now.getOrDefault(then.getKey(), ""))
                        + ", which would mix incompatible results. Change it back" + rebuild);
    }
}
