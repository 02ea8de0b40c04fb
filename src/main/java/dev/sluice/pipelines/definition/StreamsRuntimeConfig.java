package dev.sluice.pipelines.definition;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.util.OptionalInt;

/** How this replica runs the pipelines. */
@ConfigMapping(prefix = "sluice.streams")
public interface StreamsRuntimeConfig {
    /** For each pipeline that sets none. By default one a core and four at most, or one among many pipelines. */
    OptionalInt threads();

    /** How many other replicas keep a copy of each partition's counts, ready to take over. */
    @WithDefault("0")
    int standbyReplicas();

    /** So many thread failures in a row fail a pipeline. */
    @WithDefault("10")
    int maxFailures();

    /** By default one for each 8 MB of heap. */
    OptionalInt maxPipelines();
}
