package dev.sluice.pipelines.topology;

import com.google.common.collect.Iterables;
import dev.sluice.pipelines.definition.Pipeline;
import dev.sluice.pipelines.definition.Pipelines;
import dev.sluice.pipelines.definition.Registration;
import dev.sluice.pipelines.stateful.SumBudget;
import dev.sluice.pipelines.steps.OutputTopics;
import dev.sluice.pipelines.store.LocalRows;
import dev.sluice.pipelines.store.StoreMemory;
import dev.sluice.problem.Problem;
import dev.sluice.record.TopicFormats;
import io.quarkus.arc.DefaultBean;
import jakarta.enterprise.context.Dependent;
import jakarta.enterprise.inject.Produces;
import jakarta.enterprise.inject.spi.InjectionPoint;
import jakarta.inject.Singleton;
import java.util.stream.Stream;
import org.apache.kafka.streams.Topology;

/** Produces the topologies of Sluice's own pipelines, as they are defined at the moment. */
@Singleton
record TopologyProducer(
        Pipelines pipelines,
        TopicFormats formats,
        OutputTopics outputs,
        SumBudget budget,
        LocalRows rows,
        StoreMemory memory) {

    /** A new one each time, as Streams changes a topology that it runs. Throws a problem if there can be none. */
    @Produces
    @Dependent
    @BuiltIn("")
    Topology pipeline(InjectionPoint wanted) {
        String name = Iterables.filter(wanted.getQualifiers(), BuiltIn.class)
                .iterator()
                .next()
                .value();
        return build(pipelines
                .find(name)
                .map(Registration::pipeline)
                .orElseThrow(() -> Problem.invalidRequest("There is no valid " + Pipeline.subject(name))));
    }

    /** What the Dev UI shows, unless the developer has a topology of their own. */
    @Produces
    @Dependent
    @DefaultBean
    Topology overview() {
        return new Overview(() -> pipelines.active().stream()
                .flatMap(pipeline -> {
                    try {
                        return build(pipeline).describe().subtopologies().stream()
                                .map(part -> new Overview.Part(pipeline.generation(), part));
                    } catch (Problem failed) {
                        return Stream.empty();
                    }
                })
                .toList());
    }

    private Topology build(Pipeline pipeline) {
        return PipelineTopologies.build(Steps.of(pipeline, formats, outputs, budget), rows, memory);
    }
}
