package dev.sluice.pipelines.definition;

import dev.sluice.cluster.DeploymentConfig;
import dev.sluice.cluster.InternalNames;
import io.smallrye.config.SmallRyeConfigBuilder;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;

/** Pipelines from settings, without a service. */
public final class Configured {
    static final InternalNames NAMES = new InternalNames(new DeploymentConfig() {
        @Override
        public String applicationId() {
            return "app";
        }

        @Override
        public Path stateDir() {
            return Path.of("unused");
        }
    });

    private Configured() {}

    /** Each line is {@code name.setting=value}. */
    public static Map<String, Registration> registered(String... lines) {
        Map<String, String> properties = new HashMap<>();
        Arrays.stream(lines)
                .flatMap(String::lines)
                .map(line -> line.split("=", 2))
                .forEach(setting -> properties.put("sluice.pipelines." + setting[0], setting[1]));
        SmallRyeConfigBuilder builder = new SmallRyeConfigBuilder()
                .withMapping(PipelinesConfig.class)
                .withDefaultValues(properties)
                .withCustomizers(new ConfiguredPipelines.Lenience());
        return ConfiguredPipelines.read(
                builder.build().getConfigMapping(PipelinesConfig.class), properties.keySet(), NAMES);
    }

    public static String pipeline(String name, String type, String source, String target) {
        return "%1$s.type=%2$s\n%1$s.source=%3$s\n%1$s.target=%4$s".formatted(name, type, source, target);
    }

    /** The pipeline "word-count", with more settings. */
    public static Registration wordCount(String... settings) {
        return registered(
                        pipeline("word-count", "word-count", "in", "out"),
                        Arrays.stream(settings)
                                .map(setting -> "word-count." + setting)
                                .collect(Collectors.joining("\n")))
                .get("word-count");
    }
}
