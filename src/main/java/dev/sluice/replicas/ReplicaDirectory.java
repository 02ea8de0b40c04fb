package dev.sluice.replicas;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.sluice.cluster.InternalNames;
import dev.sluice.cluster.KafkaProblems;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import dev.sluice.problem.ProblemResponse;
import jakarta.inject.Singleton;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;

/** The addresses of the living replicas, as Kafka lists them. Futures fail with a {@link Problem}. */
@Singleton
class ReplicaDirectory {
    private static final Duration FRESH_FOR = Duration.ofSeconds(2);

    private final Admin admin;
    private final String group;
    private final Cache<String, CompletableFuture<Map<String, URI>>> listing = Caffeine.newBuilder()
            .expireAfterWrite(FRESH_FOR)
            .executor(Runnable::run)
            .build();

    ReplicaDirectory(Admin admin, InternalNames names) {
        this.admin = admin;
        this.group = names.of(Presence.GROUP);
    }

    /** A replica that is not in the remembered listing is looked up again: it may have just started. */
    CompletableFuture<Optional<URI>> find(String replicaId) {
        CompletableFuture<Map<String, URI>> remembered = listing.get(group, this::describe);
        return remembered
                .exceptionally(failure -> Map.of())
                .thenCompose(addresses -> addresses.containsKey(replicaId) ? remembered : afresh(remembered))
                .thenApply(addresses -> Optional.ofNullable(addresses.get(replicaId)));
    }

    /** Callers that found the same listing wanting share one new call. */
    private CompletableFuture<Map<String, URI>> afresh(CompletableFuture<Map<String, URI>> wanting) {
        listing.asMap().remove(group, wanting);
        return listing.get(group, this::describe);
    }

    private CompletableFuture<Map<String, URI>> describe(String name) {
        return KafkaProblems.later(admin.describeConsumerGroups(List.of(name)).all(), KafkaProblems.group(name))
                .thenApply(groups -> requireNonNull(groups.get(name)).members().stream()
                        .flatMap(member -> Announcement.of(member.clientId()).stream())
                        .collect(Collectors.toMap(Announcement::replicaId, Announcement::address, (a, b) -> a)))
                .exceptionally(failure -> {
                    Problem problem = ProblemResponse.problemOf(failure);
                    if (problem.code() == ErrorCode.GROUP_NOT_FOUND) {
                        return Map.of();
                    }
                    throw problem;
                });
    }
}
