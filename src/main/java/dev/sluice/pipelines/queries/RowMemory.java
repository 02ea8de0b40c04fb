package dev.sluice.pipelines.queries;

import dev.sluice.memory.Budget;
import dev.sluice.memory.MemoryAccount;
import dev.sluice.memory.Use;
import dev.sluice.pipelines.definition.Pipeline;
import dev.sluice.pipelines.store.RowQuery;
import dev.sluice.pipelines.store.RowResult;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.function.Supplier;

/** Charges answers to the budget for reads, until their clients have taken them. */
@Singleton
record RowMemory(MemoryAccount account) {
    /** Two pages that are being merged, and the result as JSON and in a socket's buffer. */
    private static final int COPIES = 4;

    private static final Duration TURN_TIMEOUT = Duration.ofSeconds(5);

    /** Blocks. What may be large waits for its turn. */
    RowResult inTurn(Pipeline pipeline, RowQuery query, RoutingContext request, Supplier<RowResult> answer) {
        return charge(pipeline.generation().group(), pipeline, query, request, answer);
    }

    /** Under an account of its own, or two replicas' callers could hold each other up. */
    RowResult forReplica(Pipeline pipeline, RowQuery query, RoutingContext request, Supplier<RowResult> answer) {
        return charge(pipeline.generation().sumsTopic(), pipeline, query, request, answer);
    }

    private RowResult charge(
            String holder, Pipeline pipeline, RowQuery query, RoutingContext request, Supplier<RowResult> answer) {
        boolean large = query.kind() == RowQuery.Kind.PAGE || pipeline.type() == Pipeline.Type.TABLE;
        if (!large) {
            return answer.get();
        }
        Budget.Share share = account.budget(Use.READS).share(holder);
        long kept = 0;
        try {
            if (!share.growTo(query.asksForOneKey() ? 1 : COPIES * RowResult.PAGE_BYTES, TURN_TIMEOUT)
                    .join()) {
                throw new Problem(
                        ErrorCode.OVERLOADED, "Other reads hold the memory for this one (" + Use.READS.setting() + ")");
            }
            RowResult result = answer.get();
            kept = COPIES
                    * result.rows().stream()
                            .mapToLong(row -> row.key().length + row.stored().length)
                            .sum();
            share.overdrawTo(kept);
            request.addEndHandler(ended -> share.shrinkTo(0));
            return result;
        } finally {
            share.shrinkTo(request.response().closed() ? 0 : kept);
        }
    }
}
