package dev.sluice.pipelines.definition;

import dev.sluice.pipelines.aggregation.Measures;
import dev.sluice.pipelines.words.WordRules;
import dev.sluice.problem.Problem;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One pipeline's checked settings.
 *
 * @param target null for a table, and for an aggregate that only answers queries
 * @param partitions how many its rows are spread over, and how many a topic gets that is created for it
 * @param threads on each replica; null leaves it to the replica
 * @param wordRulesVersion the one that its generation began with
 */
public record Pipeline(
        Generation generation,
        Type type,
        boolean enabled,
        String source,
        @Nullable String target,
        String deadLetterTopic,
        Timestamps timestamps,
        int partitions,
        @Nullable Integer threads,
        Expressions expressions,
        WordSettings words,
        int wordRulesVersion,
        @Nullable Windows windows) {

    /** The name under which a developer's own topology runs. */
    public static final String CUSTOM = "topology";

    /** What a pipeline does. */
    public enum Type {
        PIPE,
        LINE_SPLIT,
        WORD_COUNT,
        AGGREGATE,
        TABLE
    }

    /** Where a record's time comes from. */
    public enum Timestamps {
        RECORD,
        WALL_CLOCK
    }

    public String name() {
        return generation.pipeline();
    }

    /** Whether it keeps state, and answers queries. */
    public boolean hasRows() {
        return type != Type.PIPE && type != Type.LINE_SPLIT;
    }

    public boolean hasWords() {
        return type == Type.LINE_SPLIT || type == Type.WORD_COUNT;
    }

    public Measures measures() {
        return expressions.measures();
    }

    public boolean writes(@Nullable String topic) {
        return target != null && target.equals(topic);
    }

    /** Those that its settings name. */
    public List<String> topics() {
        return Stream.of(source, target, deadLetterTopic)
                .filter(Objects::nonNull)
                .toList();
    }

    /** Those that its application consumes. */
    public List<String> inputs() {
        return hasRows() ? List.of(source, generation.sumsTopic()) : List.of(source);
    }

    public WordRules wordRules() {
        return new WordRules(words.tokenizer(), wordRulesVersion);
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
                expressions,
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
