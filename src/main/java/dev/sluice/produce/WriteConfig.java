package dev.sluice.produce;

import io.quarkus.runtime.configuration.MemorySize;
import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Limits on writes, and the settings under {@code sluice.topics."<topic>"} that concern them. */
@ConfigMapping(prefix = "sluice")
public interface WriteConfig {
    Limits writes();

    Map<String, Topic> topics();

    interface Limits {
        /** For bodies that are checked whole: JSON and octet-stream. */
        @WithDefault("16M")
        MemorySize maxBodySize();

        @WithDefault("100000")
        int maxRecordsPerBody();

        @WithDefault("16M")
        MemorySize maxLineSize();

        @WithDefault("900")
        int maxJsonDepth();

        @WithDefault("16")
        int maxTransactions();

        /** How long records that got a 202 wait while Kafka is unavailable. */
        @WithDefault("10m")
        Duration asyncRetryTime();
    }

    interface Topic {
        Optional<String> partitioner();

        Optional<List<String>> interceptors();

        Map<String, String> properties();
    }
}
