package dev.sluice.pipelines.definition;

import dev.sluice.access.Caller;
import dev.sluice.access.Permission;
import dev.sluice.problem.Problem;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One pipeline's checked settings.
 *
 * @param generation raising it starts the pipeline afresh
 * @param partitions how many its counts are spread over, and how many a topic gets that is created for it
 */
public record Pipeline(
        String name,
        Type type,
        String source,
        String target,
        String deadLetterTopic,
        Timestamps timestamps,
        int generation,
        int partitions,
        WordSettings words,
        @Nullable Windows windows) {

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

    public boolean isReadableBy(Caller caller) {
        return caller.may(Permission.READ, source()) && caller.may(Permission.READ, target());
    }

    public void requireReadableBy(Caller caller) {
        caller.require(Permission.READ, source());
        caller.require(Permission.READ, target());
    }

    public boolean counts() {
        return type == Type.WORD_COUNT;
    }

    public List<String> topics() {
        return List.of(source, target, deadLetterTopic);
    }

    /** Streams keeps its changelog in {@code <application id>-<this>-changelog}. */
    public String storeName() {
        return name + "-" + generation + "-counts";
    }

    /** The topic of partial sums, which Streams names {@code <application id>-<this>}. */
    public String shuffleName() {
        return name + "-" + generation + "-sums-repartition";
    }

    public String shuffleTopic(String applicationId) {
        return applicationId + "-" + shuffleName();
    }

    public String changelogTopic(String applicationId) {
        return applicationId + "-" + storeName() + "-changelog";
    }

    public String setting(String suffix) {
        return setting(name, suffix);
    }

    static String setting(String name, String suffix) {
        return "sluice.pipelines." + name + "." + suffix;
    }

    @Override
    public String toString() {
        return "pipeline " + Problem.quote(name);
    }
}
