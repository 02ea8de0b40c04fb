package dev.sluice.groups.fetch;

import dev.sluice.cluster.KafkaProblems;
import dev.sluice.problem.ErrorCode;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Joins lookups of topics that may have been deleted. */
public final class ExistingTopics {
    private ExistingTopics() {}

    /** Leaves out the topics that are not found, and fails with any other problem. */
    public static <T> CompletableFuture<Map<String, T>> of(Map<String, CompletableFuture<T>> lookups) {
        return CompletableFuture.allOf(lookups.values().toArray(CompletableFuture[]::new))
                .handle((all, failure) -> {
                    Map<String, T> found = new HashMap<>();
                    lookups.forEach((topic, lookup) -> KafkaProblems.unless(
                                    ErrorCode.TOPIC_NOT_FOUND, () -> KafkaProblems.await(lookup))
                            .ifPresent(value -> found.put(topic, value)));
                    return found;
                });
    }
}
