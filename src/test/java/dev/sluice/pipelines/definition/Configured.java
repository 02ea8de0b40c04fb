package dev.sluice.pipelines.definition;

import io.smallrye.config.SmallRyeConfigBuilder;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** Pipelines from settings, without a service. */
public final class Configured {
    private Configured() {}

    /** Each line is {@code name.setting=value}. */
    public static List<Pipeline> pipelines(String... lines) {
        SmallRyeConfigBuilder builder = new SmallRyeConfigBuilder().withMapping(PipelinesConfig.class);
        Arrays.stream(lines)
                .flatMap(String::lines)
                .map(line -> line.split("=", 2))
                .forEach(setting -> builder.withDefaultValue("sluice.pipelines." + setting[0], setting[1]));
        return Pipelines.read(
                builder.build().getConfigMapping(PipelinesConfig.class),
                "app-dead-letters",
                topic -> topic.startsWith("__"));
    }

    public static String pipeline(String name, String type, String source, String target) {
        return "%1$s.type=%2$s\n%1$s.source=%3$s\n%1$s.target=%4$s".formatted(name, type, source, target);
    }

    /** The pipeline "word-count", with more settings. */
    public static Pipeline wordCount(String... settings) {
        return pipelines(
                        pipeline("word-count", "word-count", "in", "out"),
                        Arrays.stream(settings)
                                .map(setting -> "word-count." + setting)
                                .collect(Collectors.joining("\n")))
                .get(0);
    }
}
