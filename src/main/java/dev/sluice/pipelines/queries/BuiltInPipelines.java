package dev.sluice.pipelines.queries;

import dev.sluice.access.Caller;
import dev.sluice.pipelines.definition.Pipeline;
import dev.sluice.pipelines.definition.Pipelines;
import dev.sluice.pipelines.definition.Registration;
import dev.sluice.pipelines.runtime.CustomPipeline;
import dev.sluice.pipelines.runtime.PipelineSupervisor;
import dev.sluice.pipelines.runtime.Status;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import jakarta.inject.Singleton;

/** Finds the pipeline whose results a call asks for. */
@Singleton
record BuiltInPipelines(Pipelines pipelines, CustomPipeline custom, PipelineSupervisor supervisor) {
    /** May block. Throws a problem unless the caller may read the pipeline, and its settings are right. */
    Pipeline require(String name, Caller caller) {
        if (custom.isNamed(name)) {
            throw Problem.invalidRequest(
                    "The " + Pipeline.subject(name) + " is a Topology bean, whose results Sluice does not know");
        }
        Registration known = pipelines.require(name);
        known.requireReadableBy(caller);
        Pipeline pipeline = known.pipeline();
        if (pipeline == null) {
            throw unavailable(name);
        }
        return pipeline;
    }

    Status statusOf(String name) {
        return pipelines.find(name).map(supervisor::statusOf).orElse(new Status(Status.State.FAILED, "It is deleted"));
    }

    /** For a pipeline that cannot give a whole answer. */
    Problem unavailable(String name) {
        Status status = statusOf(name);
        Status.State state = status.state() == Status.State.RUNNING ? Status.State.REBALANCING : status.state();
        return new Problem(
                ErrorCode.PIPELINE_UNAVAILABLE,
                "The " + Pipeline.subject(name) + " cannot give a complete answer: its state is " + state
                        + (status.reason() == null ? "" : ". " + status.reason()));
    }
}
