package dev.sluice.pipelines.definition;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.util.OptionalInt;

/** How this replica runs the pipelines. */
@ConfigMapping(prefix = "sluice.streams")
public interface StreamsRuntimeConfig {
    /** By default one a core, and four at most. */
    OptionalInt threads();

    /** How many other replicas keep a copy of each partition's counts, ready to take over. */
    @WithDefault("0")
    int standbyReplicas();

    /** So many thread failures in a row stop the pipelines for good. */
    @WithDefault("10")
    int maxFailures();
}
