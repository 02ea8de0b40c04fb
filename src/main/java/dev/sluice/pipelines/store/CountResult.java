package dev.sluice.pipelines.store;

import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;

/**
 * What some partitions know of a {@link CountQuery}.
 *
 * @param horizon the start of the oldest window that all of them keep
 */
@RegisterForReflection(targets = {CountResult.class, Count.class})
public record CountResult(List<Count> counts, long horizon) {
    /** Partitions share no word, so their highest counts hold the highest of all. */
    public static CountResult merge(List<CountResult> parts, CountQuery query) {
        return new CountResult(
                parts.stream()
                        .flatMap(part -> part.counts().stream())
                        .sorted(Count.RANKING)
                        .limit(Math.max(1, query.top()))
                        .toList(),
                parts.stream().mapToLong(CountResult::horizon).max().orElse(0));
    }
}
