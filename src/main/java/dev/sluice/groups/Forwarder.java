package dev.sluice.groups;

import com.google.common.base.Stopwatch;
import dev.sluice.cluster.ClusterWatch;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import dev.sluice.replicas.ReplicaCall;
import dev.sluice.replicas.ReplicaClient;
import dev.sluice.replicas.Replicas;
import io.smallrye.mutiny.Uni;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.json.Json;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Takes a poll or a leave to the replica that runs its member. */
@Singleton
class Forwarder {
    private static final Duration RETRY_AFTER = Duration.ofMillis(300);
    /** Longer than Kafka takes to drop a dead replica. */
    private static final Duration GIVE_UP_AFTER = Duration.ofSeconds(15);
    /** What an owner may take beyond the wait: a rebalance or a failover. */
    private static final Duration OWNER_PATIENCE = ClusterWatch.FAILOVER_TIME;

    private final Replicas replicas;
    private final ReplicaClient client;
    private final Failover failover;

    Forwarder(Replicas replicas, ReplicaClient client, Failover failover) {
        this.failover = failover;
        this.replicas = replicas;
        this.client = client;
    }

    /**
     * Answers here only if this replica is the owner or Kafka no longer lists the owner. Taking over from one that
     * lives but cannot be reached would make a new member at every other poll.
     *
     * @param admit takes a reply that has come from the owner, and may refuse it
     */
    Uni<Buffer> route(
            Token token,
            RoutingContext request,
            Object body,
            Duration wait,
            Supplier<CompletableFuture<Buffer>> here,
            UnaryOperator<Buffer> admit) {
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
        return forward(token.replica(), call, Stopwatch.createUnstarted())
                .chain(reply -> reply.map(admit).map(Uni.createFrom()::item).orElse(local));
    }

    /** Gives no reply if the owner is gone. */
    private Uni<Optional<Buffer>> forward(String owner, ReplicaCall call, Stopwatch failing) {
        return Uni.createFrom()
                .completionStage(() -> client.isRunning(owner))
                .chain(running -> running
                        ? Uni.createFrom()
                                .completionStage(() -> client.call(owner, call))
                                .map(reply -> Optional.of(reply.bodyOrThrow()))
                        : Uni.createFrom().item(Optional.<Buffer>empty()))
                .onFailure(failure -> isWorthRetrying(failure, failing))
                .recoverWithUni(() -> Uni.createFrom()
                        .voidItem()
                        .onItem()
                        .delayIt()
                        .by(RETRY_AFTER)
                        .chain(() -> forward(owner, call, failing)));
    }

    private boolean isWorthRetrying(Throwable failure, Stopwatch failing) {
        if (!failing.isRunning()) {
            failing.start();
        }
        if (!(failure instanceof Problem problem)) {
            return false;
        }
        return switch (problem.code()) {
            case REPLICA_UNAVAILABLE, SHUTTING_DOWN -> failing.elapsed().compareTo(GIVE_UP_AFTER) < 0;
            default -> failover.mayEnd(problem, failing.elapsed());
        };
    }
}
