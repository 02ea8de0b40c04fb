package dev.sluice.pipelines.definition;

import dev.sluice.cluster.KafkaProblems;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Finds out whether a pipeline fits among others, which fit together and have other names. */
final class PipelineGraph {
    private PipelineGraph() {}

    static Optional<String> conflict(Pipeline pipeline, Collection<Pipeline> others) {
        List<Pipeline> all = Stream.concat(others.stream(), Stream.of(pipeline)).toList();
        return all.stream()
                .flatMap(other -> Stream.of(clash(pipeline, other), clash(other, pipeline)))
                .flatMap(Optional::stream)
                .findFirst()
                .or(() -> cycle(List.of(pipeline), all, new HashSet<>()));
    }

    private static Optional<String> clash(Pipeline writer, Pipeline other) {
        if (writer.target() == null) {
            return Optional.empty();
        }
        String target = KafkaProblems.topic(writer.target());
        if (!writer.equals(other) && writer.writes(other.target())) {
            return Optional.of(
                    "The " + writer + " and the " + other + " both write to " + target + ": give each its own target");
        }
        if (writer.writes(other.deadLetterTopic())) {
            return Optional.of(
                    "The " + writer + " writes to " + target + ", which takes the dead letters of the " + other);
        }
        return Optional.empty();
    }

    /** Any cycle passes through the newcomer, with which the path starts. */
    private static Optional<String> cycle(List<Pipeline> path, List<Pipeline> all, Set<String> visited) {
        Pipeline last = path.get(path.size() - 1);
        for (Pipeline next : all) {
            if (!last.writes(next.source()) && !next.source().equals(last.deadLetterTopic())) {
                continue;
            }
            if (next.equals(path.get(0))) {
                return Optional.of("The pipelines "
                        + path.stream().map(Pipeline::name).toList() + " form a cycle: the " + last + " writes to "
                        + KafkaProblems.topic(next.source()) + ", which is the source of the " + next);
            }
            Optional<String> found = visited.add(next.name())
                    ? cycle(Stream.concat(path.stream(), Stream.of(next)).toList(), all, visited)
                    : Optional.empty();
            if (found.isPresent()) {
                return found;
            }
        }
        return Optional.empty();
    }
}
