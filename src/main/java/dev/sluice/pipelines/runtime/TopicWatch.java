package dev.sluice.pipelines.runtime;

import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Looks after a running pipeline's topics: brings back one that was deleted from outside, and notices changed limits. */
final class TopicWatch {
    private final PipelineTopics topics;
    private final BooleanSupplier retired;
    private final boolean tieredAtStart;
    private volatile @Nullable String fault;

    TopicWatch(PipelineTopics topics, BooleanSupplier retired) {
        this.topics = topics;
        this.retired = retired;
        tieredAtStart = topics.hasTieredSource();
    }

    /** Blocks. */
    void check() {
        check(true);
    }

    /** Blocks. Limits matter only to a pipeline that has work. */
    void check(boolean limitsToo) {
        try {
            if (!retired.getAsBoolean() && (limitsToo || topics.haveChanged())) {
                topics.ensure();
                fault = null;
            }
        } catch (Problem failure) {
            // A topic that is there and then is not found was asked of a broker that is behind, as after a restart.
            fault = failure.code().isTemporary() || failure.code() == ErrorCode.TOPIC_NOT_FOUND
                    ? null
                    : failure.detail();
        }
    }

    /** Names a topic that has gone since the start, and cannot be created again. */
    Optional<String> fault() {
        return Optional.ofNullable(fault);
    }

    boolean hasSourceBecomeTiered() {
        return topics.hasTieredSource() && !tieredAtStart;
    }
}
