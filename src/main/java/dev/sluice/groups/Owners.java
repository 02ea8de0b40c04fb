package dev.sluice.groups;

import com.google.common.base.Stopwatch;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import dev.sluice.replicas.ReplicaCall;
import dev.sluice.replicas.ReplicaClient;
import dev.sluice.replicas.ReplicaReply;
import dev.sluice.replicas.Replicas;
import io.smallrye.mutiny.Uni;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.json.Json;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Takes a poll or a leave to the replica that runs its member. */
@Singleton
class Owners {
    private static final Duration RETRY_AFTER = Duration.ofMillis(300);
    /** Longer than Kafka takes to drop a dead replica. */
    private static final Duration GIVE_UP_AFTER = Duration.ofSeconds(15);
    /** What an owner may take beyond the wait: a rebalance, then Kafka's answers. */
    private static final Duration OWNER_PATIENCE = Duration.ofSeconds(25);

    private final Replicas replicas;
    private final ReplicaClient client;

    Owners(Replicas replicas, ReplicaClient client) {
        this.replicas = replicas;
        this.client = client;
    }

    /**
     * Answers here only if this replica is the owner or Kafka no longer lists the owner. Taking over from one that
     * lives but cannot be reached would acknowledge nothing, and repeat the same records for ever.
     */
    Uni<Buffer> route(
            Token token, RoutingContext request, Object body, Duration wait, Supplier<CompletableFuture<Buffer>> here) {
        Uni<Buffer> local = Uni.createFrom().completionStage(here);
        if (token.replica().isEmpty() || token.replica().equals(replicas.id())) {
            return local;
        }
        if (Replicas.isForwarded(request)) {
            throw new Problem(
                    ErrorCode.REPLICA_UNAVAILABLE,
                    "Another replica answers at the address of the member's own; check sluice.advertised-address");
        }
        ReplicaCall call = ReplicaCall.post(request, request.normalizedPath(), Json.encodeToBuffer(body))
                .allowing(wait.plus(OWNER_PATIENCE));
        return forward(token.replica(), call, Stopwatch.createUnstarted(), local);
    }

    private Uni<Buffer> forward(String owner, ReplicaCall call, Stopwatch failing, Uni<Buffer> local) {
        return Uni.createFrom()
                .completionStage(() -> client.isRunning(owner))
                .chain(running -> !running
                        ? local
                        : Uni.createFrom()
                                .completionStage(() -> client.call(owner, call))
                                .map(ReplicaReply::bodyOrThrow)
                                .onFailure(failure -> isWorthRetrying(failure, failing))
                                .recoverWithUni(() -> Uni.createFrom()
                                        .voidItem()
                                        .onItem()
                                        .delayIt()
                                        .by(RETRY_AFTER)
                                        .chain(() -> forward(owner, call, failing, local))));
    }

    private static boolean isWorthRetrying(Throwable failure, Stopwatch failing) {
        if (!failing.isRunning()) {
            failing.start();
        }
        return failure instanceof Problem problem
                && (problem.code() == ErrorCode.REPLICA_UNAVAILABLE || problem.code() == ErrorCode.SHUTTING_DOWN)
                && failing.elapsed().compareTo(GIVE_UP_AFTER) < 0;
    }
}
