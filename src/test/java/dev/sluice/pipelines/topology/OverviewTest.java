package dev.sluice.pipelines.topology;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.pipelines.definition.Configured;
import dev.sluice.pipelines.definition.Pipeline;
import dev.sluice.pipelines.stateful.SumBudget;
import dev.sluice.pipelines.steps.OutputTopics;
import dev.sluice.pipelines.store.LocalRows;
import dev.sluice.pipelines.store.StoreMemory;
import dev.sluice.record.Formats;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OverviewTest {
    @Test
    void twoWordCountsShareOnlyTheTopicsThatTheyName() {
        List<Overview.Part> parts = Configured.registered(
                        Configured.pipeline("a", "word-count", "in", "a-out"),
                        Configured.pipeline("b", "word-count", "in", "b-out"))
                .values()
                .stream()
                .flatMap(known -> partsOf(known.pipeline()))
                .toList();

        assertThat(new Overview(() -> parts).describe().toString())
                .containsSubsequence(
                        "Sub-topology: 0",
                        "Source: a.source (topics: [in])\n      --> a.sum\n",
                        "Sink: a.sum.sums (topic: app-a-1-sums-repartition)",
                        "Sub-topology: 1",
                        "Processor: a.total (stores: [a.counts])",
                        "Sub-topology: 3",
                        "Source: b.sums-in (topics: [app-b-1-sums-repartition])",
                        "Processor: b.total (stores: [b.counts])")
                .doesNotContain("offsets", "commit-hook");
    }

    private static Stream<Overview.Part> partsOf(Pipeline pipeline) {
        Steps steps = new Steps(pipeline, Formats.AUTO, Formats.AUTO, new OutputTopics(), new SumBudget(() -> 1 << 20));
        return PipelineTopologies.build(steps, new LocalRows(), new StoreMemory(8 << 20, () -> 1))
                .describe()
                .subtopologies()
                .stream()
                .map(part -> new Overview.Part(pipeline.generation(), part));
    }
}
