package dev.sluice.pipelines;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.sluice.access.Caller;
import dev.sluice.access.Permission;
import dev.sluice.cluster.AdminLookups;
import dev.sluice.cluster.KafkaProblems;
import dev.sluice.cluster.TopicDirectory;
import dev.sluice.definitions.Precondition;
import dev.sluice.pipelines.definition.Generation;
import dev.sluice.pipelines.definition.Pipeline;
import dev.sluice.pipelines.definition.PipelineChanges;
import dev.sluice.pipelines.definition.PipelineSettings;
import dev.sluice.pipelines.runtime.PipelineSupervisor;
import dev.sluice.pipelines.stateful.SumBudget;
import dev.sluice.pipelines.steps.OutputTopics;
import dev.sluice.pipelines.topology.DryRun;
import dev.sluice.pipelines.topology.Steps;
import dev.sluice.pipelines.upgrade.Upgrade;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import dev.sluice.record.TopicFormats;
import dev.sluice.record.TopicReader;
import io.vertx.core.buffer.Buffer;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import org.apache.kafka.clients.admin.Admin;

/** Makes, tries, changes and deletes pipelines for callers of the API. Blocks. */
@Singleton
record PipelineAdministration(
        PipelineChanges changes,
        PipelineSupervisor supervisor,
        Upgrade upgrade,
        TopicDirectory directory,
        TopicFormats formats,
        TopicReader reader,
        OutputTopics outputs,
        SumBudget budget,
        Admin admin) {
    private static final int DRY_RUN_RECORDS = 100;
    /** Each holds a few megabytes that no budget covers. */
    private static final Semaphore DRY_RUNS = new Semaphore(2, true);

    private static final Duration DRY_RUN_TIMEOUT = Duration.ofSeconds(5);
    /** So that, as a rule, a new pipeline's topics exist when the call returns, and a paused one has stopped. */
    private static final Duration FOLLOW_TIMEOUT = Duration.ofSeconds(5);

    /** True if the pipeline is new. */
    boolean put(PipelineSettings settings, boolean rebuild, Caller caller, Precondition precondition) {
        Pipeline wanted = stepsOf(settings, caller).pipeline();
        // A missing source is created, which a read grant does not allow.
        if (!caller.may(Permission.ADMIN, wanted.source())) {
            directory.require(wanted.source());
        }
        upgrade.requireDone();
        boolean created = changes.put(settings, rebuild, new PipelineChanges.Request(caller, precondition, this::runs));
        supervisor.awaitFollowed(settings.name(), FOLLOW_TIMEOUT);
        return created;
    }

    void delete(String name, Caller caller, Precondition precondition) {
        changes.delete(name, new PipelineChanges.Request(caller, precondition, this::runs));
        supervisor.awaitFollowed(name, FOLLOW_TIMEOUT);
    }

    Buffer dryRun(PipelineSettings settings, Caller caller) {
        Steps steps = stepsOf(settings, caller);
        Optional.ofNullable(steps.pipeline().target())
                .flatMap(target -> KafkaProblems.unless(ErrorCode.TOPIC_NOT_FOUND, () -> directory.require(target)))
                .ifPresent(outputs::update);
        if (!Uninterruptibles.tryAcquireUninterruptibly(DRY_RUNS, DRY_RUN_TIMEOUT)) {
            throw new Problem(ErrorCode.OVERLOADED, "Other dry runs are under way");
        }
        try {
            return DryRun.of(
                    steps, KafkaProblems.await(reader.newest(steps.pipeline().source(), DRY_RUN_RECORDS)));
        } finally {
            DRY_RUNS.release();
        }
    }

    private Steps stepsOf(PipelineSettings settings, Caller caller) {
        return Steps.of(changes.read(settings, caller), formats, outputs, budget);
    }

    private boolean runs(Generation generation) {
        return !AdminLookups.members(admin, generation.group()).isEmpty();
    }
}
