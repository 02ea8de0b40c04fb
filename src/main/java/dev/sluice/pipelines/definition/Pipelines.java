package dev.sluice.pipelines.definition;

import dev.sluice.cluster.InternalNames;
import dev.sluice.cluster.TopicDependent;
import dev.sluice.problem.ErrorCode;
import dev.sluice.problem.Problem;
import dev.sluice.record.BasicFormat;
import dev.sluice.record.Format;
import dev.sluice.record.KnownFormats;
import dev.sluice.record.Side;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;

/** The configured pipelines, in the order of their names, and what they mean for the topics that they use. */
@Singleton
public class Pipelines implements TopicDependent, KnownFormats {
    private final List<Pipeline> all;

    Pipelines(PipelinesConfig config, InternalNames names) {
        all = read(config, names.deadLetterTopic(), names::isInternalTopic);
    }

    static List<Pipeline> read(PipelinesConfig config, String deadLetterTopic, Predicate<String> isInternalTopic) {
        List<Pipeline> enabled = new TreeMap<>(config.pipelines())
                .entrySet().stream()
                        .filter(entry -> entry.getValue().enabled())
                        .map(entry -> new PipelineReader(entry.getKey(), entry.getValue()).read(deadLetterTopic))
                        .toList();
        Wiring.check(enabled, isInternalTopic);
        return enabled;
    }

    public List<Pipeline> all() {
        return all;
    }

    public Pipeline require(String name) {
        return first(pipeline -> pipeline.name().equals(name))
                .orElseThrow(
                        () -> new Problem(ErrorCode.PIPELINE_NOT_FOUND, "There is no pipeline " + Problem.quote(name)));
    }

    @Override
    public Optional<String> brokenByDeleting(String topic) {
        return first(pipeline -> pipeline.topics().contains(topic)).map(Pipeline::toString);
    }

    /** Growing moves keys: a source's would pass a pipeline out of order, and a target would keep their old totals. */
    @Override
    public Optional<String> brokenByGrowing(String topic) {
        return first(pipeline -> pipeline.source().equals(topic)
                        || (pipeline.counts() && pipeline.target().equals(topic)))
                .map(Pipeline::toString);
    }

    /** Totals are longs, also after they have passed through pipes. */
    @Override
    public Optional<Format> formatOf(String topic, Side side) {
        if (side == Side.KEY) {
            return Optional.empty();
        }
        return first(pipeline -> pipeline.target().equals(topic)).flatMap(writer -> switch (writer.type()) {
            case WORD_COUNT -> Optional.of(BasicFormat.LONG);
            case PIPE -> formatOf(writer.source(), side);
            case LINE_SPLIT -> Optional.empty();
        });
    }

    private Optional<Pipeline> first(Predicate<Pipeline> test) {
        return all.stream().filter(test).findFirst();
    }
}
