package dev.sluice.pipelines.definition;

import dev.sluice.cluster.KafkaProblems;
import io.quarkus.runtime.configuration.ConfigurationException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Refuses pipelines that do not fit together. */
final class Wiring {
    /** Their progress shares the 4,096 characters that a broker keeps with a committed offset. */
    private static final int MOST_ON_ONE_SOURCE = 16;

    private Wiring() {}

    static void check(List<Pipeline> pipelines, Predicate<String> isInternal) {
        for (Pipeline pipeline : pipelines) {
            for (String topic : pipeline.topics()) {
                if (isInternal.test(topic)) {
                    throw refusal(pipeline + " cannot use the internal " + KafkaProblems.topic(topic));
                }
            }
            if (readersOf(pipeline.source(), pipelines).size() > MOST_ON_ONE_SOURCE) {
                throw refusal(KafkaProblems.topic(pipeline.source()) + " is the source of more than "
                        + MOST_ON_ONE_SOURCE + " pipelines");
            }
            pipelines.forEach(other -> checkTargets(pipeline, other));
        }
        Set<Pipeline> cleared = new HashSet<>();
        pipelines.forEach(pipeline -> checkCycles(List.of(pipeline), pipelines, cleared));
    }

    private static void checkTargets(Pipeline pipeline, Pipeline other) {
        String target = KafkaProblems.topic(pipeline.target());
        if (!pipeline.equals(other) && pipeline.target().equals(other.target())) {
            throw refusal(pipeline + " and the " + other + " both write to " + target + ": give each its own target");
        }
        if (pipeline.target().equals(other.deadLetterTopic())) {
            throw refusal(pipeline + " writes to " + target + ", which takes the dead letters of the " + other);
        }
    }

    private static void checkCycles(List<Pipeline> path, List<Pipeline> pipelines, Set<Pipeline> cleared) {
        Pipeline last = path.get(path.size() - 1);
        if (cleared.contains(last)) {
            return;
        }
        for (String written : List.of(last.target(), last.deadLetterTopic())) {
            for (Pipeline next : readersOf(written, pipelines)) {
                if (path.contains(next)) {
                    List<String> names = path.stream()
                            .skip(path.indexOf(next))
                            .map(Pipeline::name)
                            .toList();
                    throw refusal("pipelines " + names + " form a cycle: the " + last + " writes to "
                            + KafkaProblems.topic(written) + ", which is the source of the " + next);
                }
                checkCycles(Stream.concat(path.stream(), Stream.of(next)).toList(), pipelines, cleared);
            }
        }
        cleared.add(last);
    }

    private static List<Pipeline> readersOf(String topic, List<Pipeline> pipelines) {
        return pipelines.stream()
                .filter(pipeline -> pipeline.source().equals(topic))
                .toList();
    }

    private static ConfigurationException refusal(String sentence) {
        return new ConfigurationException("The " + sentence);
    }
}
