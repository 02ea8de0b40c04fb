package dev.sluice.pipelines.definition;

import dev.sluice.cluster.InternalNames;
import dev.sluice.cluster.TopicDependent;
import dev.sluice.definitions.Definitions;
import dev.sluice.record.BasicFormat;
import dev.sluice.record.Format;
import dev.sluice.record.KnownFormats;
import dev.sluice.record.Side;
import io.quarkus.runtime.Startup;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** What the pipelines mean for the topics and groups that they use. */
@Startup
@Singleton
class PipelineDependents implements TopicDependent, KnownFormats {
    private final Pipelines pipelines;
    private final Definitions definitions;
    /** Paused ones too. Every read and write asks for a format, so this is kept ready. */
    private volatile List<Pipeline> writers = List.of();

    PipelineDependents(Pipelines pipelines, Definitions definitions, InternalNames names) {
        this.pipelines = pipelines;
        this.definitions = definitions;
        pipelines.onChange(this::findWriters);
        findWriters();
        names.reserveGroups(group -> Generation.ofGroup(names.applicationId(), group)
                .flatMap(generation -> definitions
                        .find(StoredPipeline.KIND, generation.pipeline())
                        .map(StoredPipeline::of)
                        .filter(stored -> !stored.deleted() && stored.generation() == generation.number()))
                .isPresent());
    }

    private void findWriters() {
        writers = pipelines.all().stream()
                .flatMap(known -> known.active().or(known::stored).stream())
                .toList();
    }

    @Override
    public Optional<String> brokenByDeleting(String topic) {
        return dependent(pipeline -> pipeline.topics().contains(topic));
    }

    /** Growing moves keys: a source's would pass a pipeline out of order, and a target would keep their old totals. */
    @Override
    public Optional<String> brokenByGrowing(String topic) {
        return dependent(pipeline -> pipeline.source().equals(topic) || (pipeline.hasRows() && pipeline.writes(topic)));
    }

    private Optional<String> dependent(Predicate<Pipeline> test) {
        definitions.refresh();
        return writers.stream().filter(test).findFirst().map(Pipeline::toString);
    }

    @Override
    public Optional<Format> formatOf(String topic, Side side) {
        return side == Side.VALUE && holdsTotals(topic, writers.size())
                ? Optional.of(BasicFormat.LONG)
                : Optional.empty();
    }

    /** Also after they have passed through pipes. Paused pipes may form a cycle, hence the limit. */
    private boolean holdsTotals(String topic, int mostPipes) {
        for (Pipeline writer : writers) {
            if (writer.writes(topic)) {
                return writer.type() == Pipeline.Type.WORD_COUNT
                        || (writer.type() == Pipeline.Type.PIPE
                                && !writer.expressions().reshaping().changesValue()
                                && mostPipes > 0
                                && holdsTotals(writer.source(), mostPipes - 1));
            }
        }
        return false;
    }
}
