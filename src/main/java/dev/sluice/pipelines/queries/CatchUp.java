package dev.sluice.pipelines.queries;

import dev.sluice.pipelines.definition.Generation;
import dev.sluice.pipelines.definition.Pipeline;
import dev.sluice.pipelines.runtime.Status.State;
import dev.sluice.pipelines.runtime.Watermarks;
import dev.sluice.position.Position;
import dev.sluice.problem.Problem;
import dev.sluice.record.PageLimits;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Holds a query back until its results include all that was written before it. It holds no thread while it waits. */
@Singleton
record CatchUp(Watermarks watermarks, BuiltInPipelines pipelines, ExecutorService workers) {
    static final String WAIT = "Wait up to so many milliseconds, until everything written before the call is included";

    private static final long FIRST_PAUSE_MILLIS = 20;
    private static final long LONGEST_PAUSE_MILLIS = 200;

    /** What is held back. */
    interface Query<T> {
        /**
         * Blocks, and throws a temporary problem if it cannot be answered so.
         *
         * @param reached the offsets of the sums that the results must have reached, by partition
         * @param current what the reply is to say
         */
        T ask(Pipeline pipeline, Map<Integer, Long> reached, @Nullable Boolean current);
    }

    /**
     * Blocks for the first attempt, which is the only one without a {@code wait}. The pipeline is looked up for each, as it
     * may be starting or change.
     */
    <T> CompletableFuture<T> answer(
            Supplier<Pipeline> pipeline, @Nullable String wait, RoutingContext request, Query<T> query) {
        if (wait == null) {
            return CompletableFuture.completedFuture(query.ask(pipeline.get(), Map.of(), null));
        }
        Instant deadline = Instant.now().plusMillis(PageLimits.waitMillis(wait));
        return new Wait<>(pipeline, deadline, request.response()::closed, query).attempt(FIRST_PAUSE_MILLIS);
    }

    private final class Wait<T> {
        private final Supplier<Pipeline> lookup;
        private final Instant deadline;
        private final BooleanSupplier abandoned;
        private final Query<T> query;
        private @Nullable Generation generation;
        private @Nullable Map<TopicPartition, Position> sourceEnds;
        private @Nullable Map<Integer, Long> sumsEnds;

        Wait(Supplier<Pipeline> lookup, Instant deadline, BooleanSupplier abandoned, Query<T> query) {
            this.lookup = lookup;
            this.deadline = deadline;
            this.abandoned = abandoned;
            this.query = query;
        }

        CompletableFuture<T> attempt(long pause) {
            Pipeline pipeline = lookup.get();
            Optional<T> current = ifCurrent(pipeline);
            if (current.isPresent()) {
                return CompletableFuture.completedFuture(current.get());
            }
            if (Instant.now().isAfter(deadline) || abandoned.getAsBoolean() || isFutile(pipeline)) {
                return CompletableFuture.completedFuture(query.ask(pipeline, Map.of(), false));
            }
            return CompletableFuture.runAsync(
                            () -> {}, CompletableFuture.delayedExecutor(pause, TimeUnit.MILLISECONDS, Runnable::run))
                    .thenComposeAsync(rested -> attempt(Math.min(LONGEST_PAUSE_MILLIS, pause * 5 / 4)), workers);
        }

        private boolean isFutile(Pipeline pipeline) {
            return pipelines.statusOf(pipeline.name()).state() == State.FAILED;
        }

        /** Once the source's records are committed, all their sums are in the sums' topic. */
        private Optional<T> ifCurrent(Pipeline pipeline) {
            if (!pipeline.generation().equals(generation)) {
                generation = pipeline.generation();
                sourceEnds = null;
                sumsEnds = null;
            }
            try {
                if (sourceEnds == null) {
                    sourceEnds = watermarks.endsOf(pipeline.source());
                }
                if (sumsEnds == null && watermarks.hasCommitted(pipeline, sourceEnds)) {
                    Map<Integer, Long> ends = new HashMap<>();
                    watermarks
                            .endsOf(pipeline.generation().sumsTopic())
                            .forEach((partition, end) -> ends.put(partition.partition(), end.offset()));
                    sumsEnds = ends;
                }
                return Optional.ofNullable(sumsEnds).map(reached -> query.ask(pipeline, reached, true));
            } catch (Problem problem) {
                if (!problem.code().isTemporary()) {
                    throw problem;
                }
                return Optional.empty();
            }
        }
    }
}
