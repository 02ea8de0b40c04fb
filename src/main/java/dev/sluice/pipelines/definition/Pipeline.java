package dev.sluice.pipelines.definition;

import dev.sluice.pipelines.words.WordRules;
import dev.sluice.problem.Problem;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One pipeline's checked settings.
 *
 * @param partitions how many its counts are spread over, and how many a topic gets that is created for it
 * @param threads on each replica; null leaves it to the replica
 * @param wordRulesVersion the one that its generation began with
 */
public record Pipeline(
        Generation generation,
        Type type,
        boolean enabled,
        String source,
        String target,
        String deadLetterTopic,
        Timestamps timestamps,
        int partitions,
        @Nullable Integer threads,
        WordSettings words,
        int wordRulesVersion,
        @Nullable Windows windows) {

    /** The name under which a developer's own topology runs. */
    public static final String CUSTOM = "topology";

    /** What a pipeline does. */
    public enum Type {
        PIPE,
        LINE_SPLIT,
        WORD_COUNT
    }

    /** Where a record's time comes from. */
    public enum Timestamps {
        RECORD,
        WALL_CLOCK
    }

    public String name() {
        return generation.pipeline();
    }

    public boolean counts() {
        return type == Type.WORD_COUNT;
    }

    /** Those that its settings name. */
    public List<String> topics() {
        return List.of(source, target, deadLetterTopic);
    }

    /** Those that its application consumes. */
    public List<String> inputs() {
        return counts() ? List.of(source, generation.sumsTopic()) : List.of(source);
    }

    public WordRules wordRules() {
        return new WordRules(words.tokenizer(), wordRulesVersion);
    }

    /** The time of a source record with this timestamp, which is negative if it has none. */
    public long timeOf(long timestamp, long now) {
        return timestamps == Timestamps.RECORD && timestamp >= 0 ? timestamp : now;
    }

    Pipeline as(int generationNumber, int wordRules) {
        return new Pipeline(
                new Generation(generation.deployment(), name(), generationNumber),
                type,
                enabled,
                source,
                target,
                deadLetterTopic,
                timestamps,
                partitions,
                threads,
                words,
                wordRules,
                windows);
    }

    /** For sentences. */
    public static String subject(String name) {
        return "pipeline " + Problem.quote(name);
    }

    @Override
    public String toString() {
        return subject(name());
    }
}
