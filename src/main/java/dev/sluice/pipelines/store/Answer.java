package dev.sluice.pipelines.store;

import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;

/**
 * What some partitions know of a {@link Question}.
 *
 * @param horizon the start of the oldest window that all of them keep
 */
@RegisterForReflection(targets = {Answer.class, Count.class})
public record Answer(List<Count> counts, long horizon) {
    /** Partitions share no word, so their highest counts hold the highest of all. */
    public static Answer merge(List<Answer> parts, Question question) {
        return new Answer(
                parts.stream()
                        .flatMap(part -> part.counts().stream())
                        .sorted(Count.RANKING)
                        .limit(Math.max(1, question.top()))
                        .toList(),
                parts.stream().mapToLong(Answer::horizon).max().orElse(0));
    }
}
