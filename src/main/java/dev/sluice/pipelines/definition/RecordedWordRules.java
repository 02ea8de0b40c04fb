package dev.sluice.pipelines.definition;

import dev.sluice.pipelines.words.WordRules;
import jakarta.inject.Singleton;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** The word rules that each pipeline's generation began with, which only the cluster knows. */
@Singleton
public class RecordedWordRules {
    private final Map<String, Integer> versions = new ConcurrentHashMap<>();

    public void record(Pipeline pipeline, int version) {
        versions.put(pipeline.name(), version);
    }

    /** Empty for a pipe, and until the definitions have been read, which is before any record is processed. */
    public Optional<WordRules> of(Pipeline pipeline) {
        return Optional.ofNullable(versions.get(pipeline.name()))
                .filter(version -> pipeline.type() != Pipeline.Type.PIPE)
                .map(version -> new WordRules(pipeline.words().tokenizer(), version));
    }
}
