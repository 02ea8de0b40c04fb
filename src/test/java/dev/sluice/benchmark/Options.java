package dev.sluice.benchmark;

import com.google.common.base.Preconditions;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Streams;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;

/** The benchmark's command line. */
record Options(
        List<String> suites,
        int runs,
        double size,
        Optional<URI> peer,
        Optional<Integer> brokerPort,
        Optional<Path> previous,
        Optional<Pattern> only,
        List<String> jvm,
        List<String> flink) {
    static final String USAGE = """
            Usage: ./mvnw -Pbenchmark -Dbenchmark="[SUITE...] [OPTION...]"
              --runs=3       runs of each contender
              --size=1       scales the input; 0.1 is a quick look
              --peer=URL     a running Kafka REST v2 gateway to compare with
              --port=PORT    the broker's port on 127.0.0.1, which that gateway was given
              --previous=JAR another build's quarkus-run.jar, whose pipelines to compare with
              --only=REGEX   only the contenders whose names hold a match
              --jvm=OPTION   one more option for Sluice's JVM; repeatable
              --flink=K=V    one more setting for Flink; repeatable
            """;

    static Options parse(List<String> arguments, Set<String> knownSuites) {
        List<String> suites = new ArrayList<>();
        ListMultimap<String, String> given = ArrayListMultimap.create();
        for (String argument : arguments) {
            String[] option = argument.split("=", 2);
            if (knownSuites.contains(argument)) {
                suites.add(argument);
            } else if (option.length == 2 && option[0].startsWith("--") && USAGE.contains(" " + option[0] + "=")) {
                given.put(option[0], option[1]);
            } else {
                throw new IllegalArgumentException("Unknown suite or option " + argument);
            }
        }
        Function<String, Optional<String>> last = name -> Streams.findLast(given.get(name).stream());
        Options options = new Options(
                suites.isEmpty() ? List.copyOf(knownSuites) : suites,
                last.apply("--runs").map(Integer::valueOf).orElse(3),
                last.apply("--size").map(Double::valueOf).orElse(1.0),
                last.apply("--peer").map(URI::create),
                last.apply("--port").map(Integer::valueOf),
                last.apply("--previous").map(Path::of).map(Path::toAbsolutePath),
                last.apply("--only").map(Pattern::compile),
                given.get("--jvm"),
                given.get("--flink"));
        Preconditions.checkArgument(options.runs > 0 && options.size > 0, "--runs and --size must be positive");
        return options;
    }

    /** A full-size amount, at the size asked for. */
    int scaled(int full) {
        return (int) Math.max(1, Math.round(full * size));
    }
}
